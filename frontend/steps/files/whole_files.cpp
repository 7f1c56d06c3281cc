// Load file content in memory, and Property input.
#include "frontend/files/encoding.h"
#include "frontend/files/file_rows.h"
#include "frontend/job/result_files.h"
#include "frontend/values/convert.h"

namespace ktrc::frontend {
namespace {

/// The last column describes the file.
Rows filesOf(Step &step, bool takesField, Xml field, bool needsFile) {
  if (!takesField)
    return listFiles(step, {{"files", readFileList(step["file"])}, {"needs_file", needsFile}});
  Rows rows = step.input();
  if (!rows.unknownLayout)
    appendNamedFile(step, rows, valueAs(step, rows[field], Type::String));
  return rows;
}

Column readColumn(const Step &step, Xml field, Type defaultType) {
  return {step.bind(field["name"].text()), readType(step, field["type"]).value_or(defaultType), readFormat(field)};
}

void addConverted(Step &step, Rows &rows, const Column &column, const ExprPtr &value) {
  step.add(rows, column, ir::blame(convert(step, value, column.format, column.type), column.name));
}

void lowerLoadFileInput(Step &step) {
  const bool skipsMissing = step["IsIgnoreMissingPath"].flag();
  Rows rows = filesOf(step, step["IsInFields"].flag(), step["DynamicFilenameField"], false);
  if (rows.unknownLayout)
    return step.output(rows);
  const ExprPtr file = takeLast(rows);
  const ExprPtr size = ir::call("described_size", {file}),
                isMissing = ir::isNull(ir::call("path_kind", {pathOf(file)}));
  const auto orFail = [&](const ExprPtr &value) {
    const ExprPtr message =
        ir::concat({ir::string("there is no file '"), ir::coalesce(pathOf(file), ir::string("")), ir::string("'")});
    return ir::coalesce(value, ir::ifElse(ir::call("fail", {message}), ir::null(value->type), ir::null(value->type)));
  };
  const ExprPtr isEmpty = ir::logicalNot(ir::call("integer_to_boolean", {ir::coalesce(size, ir::integer(0))}));
  const ExprPtr isSkipped =
      step.compute(rows, "skipped",
                   ir::ifElse(isMissing, ir::boolean(skipsMissing),
                              ir::logicalAnd(ir::boolean(step["IsIgnoreEmptyFile"].flag()), isEmpty)));
  rows = step.filter(rows, ir::logicalNot(isSkipped));
  applyRowLimit(step, rows);
  offerResultFile(step, rows, pathOf(file));
  const ExprPtr bytes =
      step.compute(rows, "content", orFail(ir::call("file_content", {pathOf(file), ir::boolean(true)})));
  const ExprPtr text = ir::coalesce(
      convert(step, bytes, {.encoding = readEncoding(step, step["encoding"])}, Type::String), ir::string(""));
  // A file always has a content and a size, so `repeat` has no effect.
  for (Xml field : step["fields"].all("field")) {
    const bool isSize = field["element_type"].is("size");
    const Column column = readColumn(step, field, isSize ? Type::Integer : Type::String);
    ExprPtr value = isSize ? size : bytes;
    if (isSize && column.type != Type::Integer)
      value = compatibleText(step, {.type = Type::Integer, .stored = size});
    else if (!isSize && (column.type != Type::Binary || column.format.trim != Trim::None))
      value = trimmed(text, column.format.trim);
    addConverted(step, rows, column, value);
  }
  appendFileName(step, rows, file, 250);
  appendRowNumber(step, rows);
  appendFileFields(step, rows, file);
  step.output(rows);
}

void lowerPropertyInput(Step &step) {
  Rows rows = filesOf(step, step["filefield"].flag(), step["filename_Field"], true);
  if (rows.unknownLayout)
    return step.output(rows);
  offerResultFile(step, rows, pathOf(rows.columns.back().stored));
  const bool isIni = step["file_type"].is("ini");
  Call reader(step, "read_properties",
              {{"ini", isIni},
               {"encoding", isIni ? readEncoding(step, step["encoding"]) : ""},
               {"section", step["section"].text()},
               {"expands", step["resolvevaluevariable"].flag()}});
  reader.input(rows, {rows.columns.back().stored}).output();
  const ExprPtr key = reader.result("key", Type::String), value = reader.result("value", Type::String),
                section = reader.result("section", Type::String);
  const ExprPtr number = reader.result("number", Type::Integer);
  rows = reader.carry(0, rows);
  reader.finish();
  ExprPtr file = takeLast(rows);
  applyRowLimit(step, rows);
  // These two go first as columns, since repeating values carries nothing else along.
  const auto hidden = static_cast<ptrdiff_t>(rows.columns.size());
  rows.columns.push_back({.name = "section of entry", .stored = section});
  rows.columns.push_back({.name = "number of entry", .type = Type::Integer, .stored = number});
  std::vector<size_t> repeated;
  for (Xml field : step["fields"].all("field")) {
    const Column column = readColumn(step, field, Type::String);
    ExprPtr text = trimmed(field["column"].is("value") ? value : key, column.format.trim);
    if (field["repeat"].flag()) {
      text = ir::call("null_if_empty", {text});
      repeated.push_back(rows.columns.size());
    }
    addConverted(step, rows, column, text);
  }
  repeatLastValues(step, rows, repeated, file);
  const ExprPtr sectionName = rows.columns[hidden].stored, numberInFile = rows.columns[hidden + 1].stored;
  rows.columns.erase(rows.columns.begin() + hidden, rows.columns.begin() + hidden + 2);
  appendFileName(step, rows, file, 500);
  appendRowNumber(step, rows, step["resetrownumber"].flag() ? numberInFile : nullptr);
  if (step["ini_section"].flag() && !step["ini_section_field"].text().empty())
    step.add(rows, {step.bind(step["ini_section_field"].text()), Type::String, {.length = 500}}, sectionName);
  appendFileFields(step, rows, file);
  step.output(rows);
}

} // namespace

KTRC_STEP("LoadFileInput", lowerLoadFileInput, RunsWithoutRows);
KTRC_STEP("PropertyInput", lowerPropertyInput, RunsWithoutRows);

} // namespace ktrc::frontend
