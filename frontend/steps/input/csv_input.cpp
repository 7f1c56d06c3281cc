// CSV file input, and GZIP CSV input, which takes columns by position.
#include "frontend/files/encoding.h"
#include "frontend/job/result_files.h"
#include "frontend/lowering.h"
#include "frontend/steps/input/text_fields.h"

#include <algorithm>

namespace ktrc::frontend {

static Settings readSettings(const Step &step, const std::vector<Column> &columns) {
  Settings fields = Settings::list();
  for (Column column : columns) {
    // PDI's editor leaves a file's byte order mark in the name of its first field.
    if (constexpr std::string_view mark = "\xEF\xBB\xBF"; column.name.starts_with(mark))
      column.name.erase(0, mark.size());
    fields.push(describeTextField(column));
  }
  const bool header = step["header"].flag(), isGzip = step["type"].is("ParallelGzipCsvInput");
  return {{"encoding", readEncoding(step, step["encoding"])},
          {"compression", isGzip ? "gzip" : ""},
          {"keeps_single_byte_encoding", true},
          {"separator", step["separator"].text()},
          {"enclosure", step["enclosure"].text()},
          {"line_ends", step["format"].is("Unix") ? "each" : "any two"},
          {"breaks_in_cells", step["newline_possible"].flag(isGzip || !step["parallel"].flag())},
          {"skips_empty_lines_after_long_row", true},
          {"header", int{header}},
          {"matches_names", header && !isGzip},
          {"fields", std::move(fields)}};
}

/// Whether the copies of the step get different file names, so that each must read its own.
static bool namesAreDealt(const Step &step) {
  const Transformation &transformation = step.lowering().transformation;
  return std::ranges::any_of(step.sources(), [&](const std::string &name) {
    const size_t source = *transformation.find(name);
    return transformation.steps[source].distributes || step.lowering().copies(source) == step.origin()->copies;
  });
}

static void lowerCsvInput(Step &step) {
  std::vector<Column> columns;
  for (Xml field : step["fields"].all("field")) {
    columns.push_back(readTextField(step, field));
    columns.back().format.encoding = step.bind(step["encoding"].text());
  }
  const Xml nameField = step["filename_field"], numberField = step["rownum_field"];
  if (leavesReadingToFirstCopy(step) && !numberField.text().empty())
    step.notSupported(numberField, "a row number in several copies that read in parallel");

  const bool idle = leavesReadingToFirstCopy(step) && !namesAreDealt(step), namedByRows = !step.sources().empty();
  Settings settings = readSettings(step, columns).set("to_result", resultSetting(step));
  if (!namedByRows && !idle)
    settings.set("file", step["filename"].text());
  Call source(step, "text_input", std::move(settings));
  if (const Rows names = namedByRows ? step.input() : Rows(); idle || names.unknownLayout)
    source.input(step.repeat(0), {ir::null(Type::String)}).blocks();
  else if (namedByRows)
    source
        .input(names,
               {valueAs(step, names.columns[names.require(step.bind(nameField.text()), nameField)], Type::String)})
        .blocks();

  Rows rows = source.output();
  std::vector<ExprPtr> cells;
  for (const Column &column : columns)
    cells.push_back(source.cell(column.name));
  const FileResults file(source);
  source.finish();

  const bool lazy = step["lazy_conversion"].flag(), tolerant = step.hasErrorHop() && !lazy;
  Assignments work;
  BadValues bad(work, {", ", ", "});
  for (size_t i = 0; i < columns.size(); ++i) {
    Column &column = columns[i];
    readCell(step, column, cells[i], lazy || tolerant, work);
    if (tolerant) {
      column.stored = bad.tolerate(column.name, valueOf(step, column), typeWithLength(column) + "<binary-string>");
      column.lazy.reset();
    }
    rows.append(column);
  }
  step.apply(rows, std::move(work));
  if (step["include_filename"].flag() && !nameField.text().empty())
    step.add(rows, {nameField.text()}, file.name);
  if (!numberField.text().empty())
    step.add(rows, {numberField.text(), Type::Integer, counterFormat}, file.rowInFile);
  if (step.hasErrorHop())
    step.reject(takeBadRows(step, rows, bad), {bad.messages, bad.fields, ir::string("CSVINPUT001"), bad.count});
  step.output(rows);
}

KTRC_STEP("CsvInput", lowerCsvInput, RunsWithoutRows);
KTRC_STEP("ParallelGzipCsvInput", lowerCsvInput, RunsWithoutRows);

} // namespace ktrc::frontend
