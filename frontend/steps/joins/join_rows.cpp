#include "frontend/steps/joins/joining.h"
#include "frontend/values/condition.h"

namespace ktrc::frontend {

/// Without keys every row matches every other.
static void lowerJoinRows(Step &step) {
  std::vector<JoinInput> inputs;
  for (const std::string &source : step.sources()) {
    inputs.push_back({source, step.inputFrom(source, step.xml())});
    if (inputs.back().rows.unknownLayout)
      return;
    if (sameName(source, step["main"].text()))
      std::swap(inputs.front(), inputs.back());
  }
  const Rows rows = sideBySide(mergeJoin(step, inputs, Matching::LastFastest));
  const Xml condition = step["compare"]["condition"];
  const bool isBlank = condition["leftvalue"].text().empty() && !condition["conditions"]["condition"];
  step.output(isBlank ? rows : step.filter(rows, readCondition(step, condition, rows)));
}

KTRC_STEP("JoinRows", lowerJoinRows);

} // namespace ktrc::frontend
