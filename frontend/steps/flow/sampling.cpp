#include "frontend/steps/flow/flow.h"
#include "frontend/values/convert.h"

namespace ktrc::frontend {

static void lowerSampleRows(Step &step) {
  Rows rows = step.input();
  const ExprPtr before = step.number(rows);
  const ExprPtr line = step.compute(rows, "line", ir::call("successor", {before}));
  rows = step.filter(rows, ir::call("in_line_ranges", {line, ir::options({{"text", step["linesrange"].text()}})}));
  if (std::string name = step.bind(step["linenumfield"].text()); !name.empty()) {
    Format format = defaultFormat(step, Type::Integer);
    format.length = 10;
    format.precision = 0;
    step.add(rows, {std::move(name), Type::Integer, std::move(format)}, line);
  }
  step.output(rows);
}

static void lowerReservoirSampling(Step &step) {
  const Xml settings = step["reservoir_sampling"];
  Rows rows = step.input();
  Call call(step, "reservoir",
            {{"size", settings ? settings["sample_size"].text() : "100"},
             {"seed", settings ? settings["seed"].text() : "1"}});
  call.storedInput(rows).output();
  finishCarrying(call, rows);
  step.output(rows);
}

KTRC_STEP("SampleRows", lowerSampleRows);
KTRC_STEP("ReservoirSampling", lowerReservoirSampling);

} // namespace ktrc::frontend
