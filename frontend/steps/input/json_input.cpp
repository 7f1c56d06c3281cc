// JSON input. `read_json` gives each field as text, or as a number that needs no conversion.
#include "frontend/files/download.h"
#include "frontend/files/file_rows.h"
#include "frontend/job/result_files.h"
#include "frontend/values/convert.h"
#include "runtime/json/path.h"

namespace ktrc::frontend {
namespace {

constexpr std::string_view errorCode = "JsonInput001";

Settings readPaths(const Step &step) {
  Settings fields = Settings::list();
  for (Xml field : step["fields"].all("field")) {
    const std::string path = step.bind(field["path"].text());
    try {
      rt::json::parsePath(path);
    } catch (const rt::Error &error) {
      field["path"].fail(rt::cat("in the JsonPath ", rt::quote(path), ": ", error.what()));
    }
    fields.push({{"path", path}});
  }
  return fields;
}

void lowerJsonInput(Step &step) {
  const std::optional<Downloads> downloads = download(step, step["valueField"], {});
  const bool takesField = step["IsInFields"].flag(), readsFiles = !downloads && (!takesField || step["IsAFile"].flag());
  Rows rows = downloads    ? downloads->rows
              : takesField ? step.input()
                           : listFiles(step, {{"files", readFileList(step["file"])},
                                              {"needs_file", !step["doNotFailIfNoFile"].flag()},
                                              {"allows_none", step["doNotFailIfNoFile"].flag()}});
  if (rows.unknownLayout)
    return step.output(rows);
  if (takesField && readsFiles)
    appendNamedFile(
        step, rows,
        ir::call("expand_file_name", {valueAs(step, rows[step["valueField"]], Type::String), ir::options({})}));

  if (readsFiles)
    offerResultFile(step, rows, pathOf(rows.columns.back().stored));
  const bool hasFile = readsFiles || (downloads && downloads->file);
  if (hasFile && !readsFiles)
    rows.columns.push_back({.name = "file", .type = Type::Binary, .stored = downloads->file});

  Call reader(step, "read_json",
              {{"fields", readPaths(step)},
               {"files", readsFiles},
               {"leaf_to_null", step["defaultPathLeafToNull"].flag(true)},
               {"ignores_missing", step["ignoreMissingPath"].flag()},
               {"skips_empty", step["IsIgnoreEmptyFile"].flag()},
               {"rejects", step.hasErrorHop()}});
  if (readsFiles)
    reader.blocks().storedInput(rows, {rows.columns.back().stored});
  else
    reader.input(rows, {downloads ? downloads->text : valueAs(step, rows[step["valueField"]], Type::String)});
  reader.output();
  const std::vector<Xml> fields = step["fields"].all("field");
  std::vector<Column> columns;
  Assignments conversions;
  for (Xml field : fields) {
    Column column{step.bind(field["name"].text()), readType(step, field["type"]).value_or(Type::String),
                  readFormat(field)};
    ExprPtr value = parseWithNulls(step, reader.result(column.name, Type::String), column.type, column.format);
    const ExprPtr direct = reader.result(column.name, column.type);
    if (column.type == Type::Integer || column.type == Type::Number)
      value = ir::coalesce(direct, value);
    column.stored = conversions.define(column.name, ir::blame(value, column.name));
    columns.push_back(std::move(column));
  }
  const ExprPtr error = reader.result("error", Type::String);
  rows = reader.carry(0, rows);
  reader.finish();
  ExprPtr file = hasFile ? takeLast(rows) : ir::null(Type::Binary);

  const ExprPtr sourceName = textOrNull(takesField ? step["valueField"].text() : "");
  if (step.hasErrorHop()) {
    const std::vector<Rows> parts = step.route(rows, {ir::isNull(error)});
    step.reject(parts[1], {error, sourceName, ir::string(errorCode)});
    rows = parts[0];
  }
  applyRowLimit(step, rows);
  step.applyOrReject(rows, std::move(conversions), errorCode, sourceName);
  if (takesField && step["removeSourceField"].flag())
    rows.columns.erase(rows.columns.begin() +
                       static_cast<ptrdiff_t>(rows.require(step["valueField"].text(), step["valueField"])));
  std::vector<size_t> repeated;
  for (size_t index = 0; index < fields.size(); ++index) {
    if (!fields[index]["repeat"].is("N"))
      repeated.push_back(rows.columns.size());
    rows.append(columns[index]);
  }
  repeatLastValues(step, rows, repeated, file);
  appendFileName(step, rows, file, 250);
  appendRowNumber(step, rows);
  appendFileFields(step, rows, file);
  step.output(rows);
}

} // namespace

KTRC_STEP("JsonInput", lowerJsonInput, RunsWithoutRows);

} // namespace ktrc::frontend
