// Set files in result, and Get files from result.
#include "frontend/job/result_files.h"

#include "frontend/values/convert.h"

namespace ktrc::frontend {

static void lowerFilesToResult(Step &step) {
  Rows rows = step.input();
  const ExprPtr name = valueAs(step, rows[step["filename_field"]], Type::String);
  const ExprPtr failure = ir::call("fail", {ir::string("a row has no file name")});
  const ExprPtr given = ir::coalesce(ir::call("null_if_empty", {name}),
                                     ir::ifElse(failure, ir::null(Type::String), ir::null(Type::String)));
  const ExprPtr checked = step.compute(rows, "file", given);
  addResultFile(step, rows, checked, readResultFileType(step["file_type"]));
  step.output(rows);
}

static void lowerFilesFromResult(Step &step) {
  Call source(step, "files_from_result");
  Rows rows = source.output();
  for (const char *name : {"type", "filename", "path", "parentorigin", "origin", "comment"})
    rows.append({name, Type::String, {}, source.result(name, Type::String)});
  rows.append({"timestamp", Type::Date, {}, source.result("timestamp", Type::Date)});
  source.finish();
  step.output(rows);
}

KTRC_STEP("FilesToResult", lowerFilesToResult);
KTRC_STEP("FilesFromResult", lowerFilesFromResult, RunsWithoutRows);

} // namespace ktrc::frontend
