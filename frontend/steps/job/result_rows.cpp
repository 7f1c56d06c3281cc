// Copy rows to result, and Get rows from result.
#include "frontend/job/result_rows.h"

#include "frontend/lowering.h"

namespace ktrc::frontend {

static void lowerRowsToResult(Step &step) {
  const Rows rows = step.input();
  Call(step, "rows_to_result", {{"columns", shapeOf(rows.columns)}}).input(rows, tableArguments(step, rows)).finish();
  step.output(rows);
}

/// PDI takes the fields from the rows themselves. Those in the step only help Spoon, and are often left out.
static void lowerRowsFromResult(Step &step) {
  Compilation &compilation = step.lowering().compilation;
  const Settings given = compilation.resultColumns.value_or(Settings());
  const Settings columns = given.isMissing() ? declaredShape(step, step["fields"].all("field")) : given;
  // Where the rows are not known, the declared fields are found in them by name.
  if (compilation.resultColumns || columns.isMissing())
    compilation.module.link.set("rows", given.isMissing() ? "none" : given.print());
  Call source(step, "rows_from_result", {{"columns", columns}});
  const Rows rows = outputOfShape(source, columns);
  source.finish();
  step.output(rows);
}

KTRC_STEP("RowsToResult", lowerRowsToResult, RunsWithoutRows);
KTRC_STEP("RowsFromResult", lowerRowsFromResult, RunsWithoutRows);

} // namespace ktrc::frontend
