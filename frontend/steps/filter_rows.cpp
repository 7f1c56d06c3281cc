#include "frontend/values/condition.h"

namespace ktrc::frontend {

static void lowerFilterRows(Step &step) {
  const Rows rows = step.input();
  const Xml test = step["compare"];
  sendTrueAndFalse(step, rows,
                   test["condition"] ? readCondition(step, test["condition"], rows)
                                     : readKeyConditions(step, test, rows));
}

KTRC_STEP("FilterRows", lowerFilterRows);

} // namespace ktrc::frontend
