#include "frontend/steps/flow/flow.h"

namespace ktrc::frontend {

static void lowerDelay(Step &step) {
  const std::string &scale = step["scaletime"].text();
  const int milliseconds = scale == "milliseconds" ? 1
                           : scale == "minutes"    ? 60'000
                           : scale == "hours"      ? 3'600'000
                                                   : 1000;
  Rows rows = step.input();
  Call call(step, "delay", {{"unit", milliseconds}});
  call.input(rows, {integerSetting(step, step["timeout"], 0)}).output();
  finishCarrying(call, rows);
  step.output(rows);
}

KTRC_STEP("Delay", lowerDelay);

} // namespace ktrc::frontend
