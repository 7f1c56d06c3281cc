// Add value fields changing sequence.
#include "frontend/steps/groups/aggregation.h"
#include "frontend/values/keys.h"

namespace ktrc::frontend {

static void lowerFieldsChangeSequence(Step &step) {
  Rows rows = step.input();
  const std::vector<Column> watched = namedColumns(rows, step["fields"]);
  if (const std::string &name = step["resultfieldName"].text(); !name.empty()) {
    Aggregation soFar(step, rows, groupingKey(step, watched.empty() ? rows.columns : watched));
    const ExprPtr line = soFar.count(soFar.everyRow());
    rows = soFar.windowSoFar();
    const ExprPtr sequence = ir::options({{"start", step["start"].text()}, {"increment", step["increment"].text()}});
    step.add(rows, counterColumn(step, name), ir::call("sequence_at_line", {line, sequence}));
  }
  step.output(rows);
}

KTRC_STEP("FieldsChangeSequence", lowerFieldsChangeSequence);

} // namespace ktrc::frontend
