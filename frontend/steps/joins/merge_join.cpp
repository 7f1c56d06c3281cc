#include "frontend/steps/joins/joining.h"

namespace ktrc::frontend {

static void lowerMergeJoin(Step &step) {
  JoinInput left = takeJoinInput(step, step["step1"], step["keys_1"].all("key"));
  JoinInput right = takeJoinInput(step, step["step2"], step["keys_2"].all("key"));
  const Xml type = step["join_type"];
  left.required = type.is("INNER") || type.is("LEFT OUTER");
  right.required = type.is("INNER") || type.is("RIGHT OUTER");
  if (!left.required && !right.required && !type.is("FULL OUTER"))
    type.fail(
        rt::cat("the join type must be INNER, LEFT OUTER, RIGHT OUTER or FULL OUTER, not ", rt::quote(type.text())));
  step.output(sideBySide(mergeJoin(step, {left, right}, Matching::LastFastest)));
}

KTRC_STEP("MergeJoin", lowerMergeJoin);

} // namespace ktrc::frontend
