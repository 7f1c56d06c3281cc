#include "frontend/steps/input/text_fields.h"

namespace ktrc::frontend {

Column readTextField(const Step &step, Xml field) {
  return {field["name"].text(), readType(step, field["type"]).value_or(Type::String), readFormat(field)};
}

Settings describeTextField(const Column &column) {
  const Trim trim = column.format.trim;
  return {{"name", column.name}, {"trims_end", trim == Trim::Right || trim == Trim::Both}};
}

void readCell(Step &step, Column &column, const ExprPtr &cell, bool lazy, Assignments &work) {
  column.stored = cell;
  column.lazy = column.format;
  if (lazy)
    return;
  column.stored = work.define(column.name, valueOf(step, column));
  column.lazy.reset();
}

std::string typeWithLength(const Column &column) {
  const Format &format = column.format;
  const bool fractional = column.type == Type::Number || column.type == Type::BigNumber;
  if (format.length <= 0 || !(fractional || column.type == Type::Integer || column.type == Type::String))
    return std::string(typeName(column.type));
  return rt::cat(typeName(column.type), "(", format.length,
                 fractional && format.precision > 0 ? rt::cat(", ", format.precision) : "", ")");
}

ExprPtr BadValues::tolerate(const std::string &name, const ExprPtr &value, std::string_view field, ExprPtr message) {
  if (!value->canFail)
    return work_.define(name, value);
  const ExprPtr result = work_.define(name, ir::attempt(value, ir::null(value->type))), none = ir::null(Type::String);
  // Only a null can come from a failure, so only then is the conversion tried again to learn why.
  const ExprPtr why = ir::attempt(ir::let(ir::newField("it", value->type), value, none),
                                  message ? std::move(message) : ir::call("caught_failure", {}));
  const ExprPtr fault = work_.define("fault", ir::ifElse(ir::isNull(result), why, none));
  const auto extend = [&](const ExprPtr &list, std::string_view separator, const ExprPtr &item) {
    const ExprPtr longer = ir::ifElse(ir::isNull(list), item, ir::concat({list, ir::string(separator), item}));
    return ir::ifElse(ir::isNull(fault), list, longer);
  };
  count = work_.define("errors", ir::call("count_if", {count, ir::logicalNot(ir::isNull(fault))}));
  fields = work_.define("error_fields", extend(fields, separators_.fields, ir::string(field)));
  messages = work_.define("error_text", extend(messages, separators_.messages, fault));
  return result;
}

Rows takeBadRows(Step &step, Rows &rows, const BadValues &bad) {
  std::vector<Rows> parts = step.route(rows, {ir::isNull(bad.fields)});
  rows = std::move(parts[0]);
  return parts[1];
}

bool leavesReadingToFirstCopy(const Step &step) { return step["parallel"].flag() && step.origin()->copy > 0; }

} // namespace ktrc::frontend
