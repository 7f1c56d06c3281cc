#include "frontend/steps/flow/flow.h"

namespace ktrc::frontend {

static void lowerAppend(Step &step) {
  const Rows head = step.inputFrom(step["head_name"]);
  Rows tail = step.inputFrom(step["tail_name"]);
  Call barrier(step, "barrier");
  barrier.input(head).input(tail).output();
  finishCarrying(barrier, tail, 1);
  step.output(step.merge({head, tail}));
}

KTRC_STEP("Append", lowerAppend);

} // namespace ktrc::frontend
