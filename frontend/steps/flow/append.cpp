// Append streams and Prioritize streams.
#include "frontend/steps/flow/flow.h"

namespace ktrc::frontend {

static Rows oneAfterAnother(Step &step, const Rows &head, Rows tail) {
  Call barrier(step, "barrier");
  barrier.input(head).input(tail).output();
  finishCarrying(barrier, tail, 1);
  return step.merge({head, tail});
}

static void lowerAppend(Step &step) {
  const Rows head = step.inputFrom(step["head_name"]);
  step.output(oneAfterAnother(step, head, step.inputFrom(step["tail_name"])));
}

static void lowerPrioritizeStreams(Step &step) {
  std::optional<Rows> rows;
  for (Xml source : step["steps"].all("step")) {
    const Rows next = step.inputFrom(source["name"]);
    rows = rows ? oneAfterAnother(step, *rows, next) : next;
  }
  if (const std::vector<std::string> unlisted = step.sources(); !unlisted.empty() || !rows)
    step["steps"].fail(
        rt::cat("the list lacks the step ", rt::quote(rt::join(unlisted, ", ")), ", whose rows would be lost"));
  step.output(*rows);
}

KTRC_STEP("Append", lowerAppend);
KTRC_STEP("PrioritizeStreams", lowerPrioritizeStreams);

} // namespace ktrc::frontend
