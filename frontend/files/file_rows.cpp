#include "frontend/files/file_rows.h"

namespace ktrc::frontend {

static void appendFile(Rows &rows, ExprPtr file) {
  rows.columns.push_back({.name = "file description", .type = Type::Binary, .stored = std::move(file)});
}

Rows listFiles(Step &step, Settings settings) {
  Call list(step, "list_files", std::move(settings));
  Rows rows = list.output();
  appendFile(rows, list.result("file", Type::Binary));
  list.finish();
  return rows;
}

Rows listFiles(Step &step, const Rows &input, std::vector<ExprPtr> request, Settings settings) {
  request.resize(3, ir::null(Type::String));
  Call list(step, "list_files", std::move(settings));
  list.input(input, std::move(request)).output();
  const ExprPtr file = list.result("file", Type::Binary);
  Rows rows = list.carry(0, input);
  list.finish();
  appendFile(rows, file);
  return rows;
}

void appendNamedFile(Step &step, Rows &rows, const ExprPtr &name) {
  appendFile(rows, step.compute(rows, "file", ir::call("describe_named_file", {name})));
}

ExprPtr takeLast(Rows &rows) {
  ExprPtr value = rows.columns.back().stored;
  rows.columns.pop_back();
  return value;
}

void applyRowLimit(Step &step, Rows &rows) {
  if (const int64_t limit = step["limit"].integer(0); limit > 0) {
    const ExprPtr before = step.number(rows);
    rows = step.filter(rows, ir::call("is_less", {ir::call("compare_integers", {before, ir::integer(limit)})}));
  }
}

void appendFileName(Step &step, Rows &rows, const ExprPtr &file, int length) {
  if (step["include"].flag() && !step["include_field"].text().empty())
    step.add(rows, {step.bind(step["include_field"].text()), Type::String, {.length = length}}, pathOf(file));
}

void appendRowNumber(Step &step, Rows &rows, ExprPtr number) {
  if (!step["rownum"].flag() || step["rownum_field"].text().empty())
    return;
  if (!number)
    number = ir::call("successor", {step.number(rows)});
  step.add(rows, {step.bind(step["rownum_field"].text()), Type::Integer, {.length = 10, .precision = 0}}, number);
}

void repeatLastValues(Step &step, Rows &rows, const std::vector<size_t> &columns, ExprPtr &file) {
  if (columns.empty())
    return;
  std::vector<ExprPtr> values;
  values.reserve(columns.size());
  for (const size_t column : columns)
    values.push_back(rows.columns[column].stored);
  appendFile(rows, file);
  Call fill(step, "fill_down");
  fill.input(rows, values).output();
  for (ExprPtr &value : values)
    value = fill.result("repeated", value->type);
  rows = fill.carry(0, rows);
  fill.finish();
  file = takeLast(rows);
  for (size_t index = 0; index < columns.size(); ++index)
    rows.columns[columns[index]].stored = values[index];
}

} // namespace ktrc::frontend
