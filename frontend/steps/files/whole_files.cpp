// Load file content in memory, and Property input.
#include "frontend/files/encoding.h"
#include "frontend/files/file_rows.h"
#include "frontend/values/convert.h"

namespace ktrc::frontend {
namespace {

/// The last column describes the file.
Rows filesOf(Step &step, bool takesField, Xml field, bool allowsMissing) {
  if (!takesField)
    return listFiles(step, {{"files", readFileList(step["file"])}, {"allows_none", allowsMissing}});
  Rows rows = step.input();
  if (!rows.unknownLayout)
    appendNamedFile(step, rows, field);
  return rows;
}

/// Appends the step's fields, each converted from what `sourceOf` gives for its element and type.
void appendFields(Step &step, Rows &rows, ExprPtr &file, const std::function<ExprPtr(Xml, Type)> &sourceOf) {
  std::vector<size_t> repeated;
  for (Xml field : step["fields"].all("field")) {
    Column column{step.bind(field["name"].text()), readType(step, field["type"]).value_or(Type::String),
                  readFormat(field)};
    ExprPtr value = sourceOf(field, column.type);
    const bool repeats = !field["repeat"].is("N");
    if (value->type == Type::String) {
      value = trimmed(value, column.format.trim);
      if (repeats)
        value = ir::call("null_if_empty", {value});
    }
    if (repeats)
      repeated.push_back(rows.columns.size());
    step.add(rows, column, ir::blame(convert(step, value, column.format, column.type), column.name));
  }
  repeatLastValues(step, rows, repeated, file);
}

void lowerLoadFileInput(Step &step) {
  const bool skipsMissing = step["IsIgnoreMissingPath"].flag();
  Rows rows = filesOf(step, step["IsInFields"].flag(), step["DynamicFilenameField"], skipsMissing);
  if (rows.unknownLayout)
    return step.output(rows);
  ExprPtr file = takeLast(rows);
  const ExprPtr size = ir::call("described_size", {file}),
                isMissing = ir::isNull(ir::call("path_kind", {pathOf(file)}));
  const auto orFail = [&](const ExprPtr &value) {
    const ExprPtr message = ir::concat({ir::string("there is no file '"), pathOf(file), ir::string("'")});
    return ir::coalesce(value, ir::ifElse(ir::call("fail", {message}), ir::null(value->type), ir::null(value->type)));
  };
  const ExprPtr isEmpty = ir::logicalNot(ir::call("integer_to_boolean", {ir::coalesce(size, ir::integer(0))}));
  const ExprPtr isSkipped =
      step.compute(rows, "skipped",
                   ir::ifElse(isMissing, ir::boolean(skipsMissing),
                              ir::logicalAnd(ir::boolean(step["IsIgnoreEmptyFile"].flag()), isEmpty)));
  rows = step.filter(rows, ir::logicalNot(isSkipped));
  applyRowLimit(step, rows);
  const ExprPtr bytes =
      step.compute(rows, "content", orFail(ir::call("file_content", {pathOf(file), ir::boolean(true)})));
  appendFields(step, rows, file, [&](Xml field, Type type) {
    if (field["element_type"].is("size"))
      return size;
    if (type == Type::Binary && readTrim(field["trim_type"]) == Trim::None)
      return bytes;
    return convert(step, bytes, {.encoding = readEncoding(step, step["encoding"])}, Type::String);
  });
  appendFileName(step, rows, file, 250);
  appendRowNumber(step, rows);
  appendFileFields(step, rows, file);
  step.output(rows);
}

void lowerPropertyInput(Step &step) {
  Rows rows = filesOf(step, step["filefield"].flag(), step["filename_Field"], false);
  if (rows.unknownLayout)
    return step.output(rows);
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
  appendFields(step, rows, file, [&](Xml field, Type) { return field["column"].is("value") ? value : key; });
  const ExprPtr sectionName = rows.columns[hidden].stored, numberInFile = rows.columns[hidden + 1].stored;
  rows.columns.erase(rows.columns.begin() + hidden, rows.columns.begin() + hidden + 2);
  appendFileName(step, rows, file, 500);
  appendRowNumber(step, rows, step["resetrownumber"].flag() ? numberInFile : nullptr);
  if (step["ini_section"].flag())
    step.add(rows, {step.bind(step["ini_section_field"].text()), Type::String, {.length = 500}}, sectionName);
  appendFileFields(step, rows, file);
  step.output(rows);
}

} // namespace

KTRC_STEP("LoadFileInput", lowerLoadFileInput, RunsWithoutRows);
KTRC_STEP("PropertyInput", lowerPropertyInput, RunsWithoutRows);

} // namespace ktrc::frontend
