#include "frontend/files/file_rows.h"
#include "frontend/job/result_files.h"
#include "frontend/values/convert.h"

namespace ktrc::frontend {

static void lowerYamlInput(Step &step) {
  const bool takesField = step["IsInFields"].flag(), takesFiles = !takesField || step["IsAFile"].flag();
  Rows rows =
      takesField
          ? step.input()
          : listFiles(step, {{"files", readFileList(step["file"])}, {"needs_file", !step["doNotFailIfNoFile"].flag()}});
  if (rows.unknownLayout)
    return step.output(rows);
  const ExprPtr text = takesField ? valueAs(step, rows[step["YamlField"]], Type::String) : nullptr;
  if (takesField && takesFiles)
    appendNamedFile(step, rows, text);
  if (takesFiles)
    offerResultFile(step, rows, pathOf(rows.columns.back().stored));

  const std::vector<Xml> fields = step["fields"].all("field");
  std::vector<std::string> keys;
  keys.reserve(fields.size());
  for (Xml field : fields)
    keys.push_back(field["path"].text());
  Call reader(step, "read_yaml", {{"keys", keys}, {"date", {{"mask", "EEE MMM dd HH:mm:ss zzz yyyy"}}}});
  reader.input(rows, {takesFiles ? rows.columns.back().stored : text}).output();
  std::vector<Column> columns;
  for (Xml field : fields) {
    Column column{step.bind(field["name"].text()), readType(step, field["type"]).value_or(Type::String),
                  readFormat(field)};
    if (column.type == Type::Binary)
      step.notSupported(field["type"], "a Binary field");
    column.stored = reader.result(column.name, column.type);
    if (column.type == Type::String)
      column.stored = trimmed(column.stored, column.format.trim);
    column.format.trim = Trim::None;
    columns.push_back(std::move(column));
  }
  rows = reader.carry(0, rows);
  reader.finish();

  const ExprPtr file = takesFiles ? takeLast(rows) : ir::null(Type::Binary);
  applyRowLimit(step, rows);
  for (const Column &column : columns)
    step.add(rows, column, column.stored);
  appendFileName(step, rows, file, 250);
  appendRowNumber(step, rows);
  step.output(rows);
}

KTRC_STEP("YamlInput", lowerYamlInput, RunsWithoutRows);

} // namespace ktrc::frontend
