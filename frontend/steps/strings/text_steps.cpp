#include "frontend/steps/strings/text_steps.h"

#include "runtime/base/variables.h"
#include "runtime/functions/text_edits.h"
#include "runtime/regex/regex.h"

namespace ktrc::frontend {

size_t requireString(const Rows &rows, std::string_view name, Xml where) {
  const size_t index = rows.require(name, where);
  if (const Type type = rows.columns[index].type; type != Type::String)
    where.fail(rt::cat("the field ", rt::quote(name), " must be a String, but its type is ", typeName(type)));
  return index;
}

ExprPtr integerSetting(Step &step, Xml setting) {
  if (!rt::mentionsVariable(setting.text()))
    return ir::integer(rt::fn::integerOrZero(setting.text()));
  return step.once(setting.tag(), ir::call("integer_or_zero", {step.expand(setting.text())}));
}

Settings patternSettings(Xml where, const std::string &pattern, unsigned flags, bool expands) {
  expands = expands && rt::mentionsVariable(pattern);
  try {
    if (!expands)
      const rt::Regex checked(pattern, flags);
  } catch (const rt::Error &error) {
    where.fail(error.what());
  }
  return {{"pattern", pattern}, {"expand", expands}, {"flags", flags ? Settings(flags) : Settings()}};
}

void RowEdits::append(Column column, ExprPtr value) {
  column.stored = define(column.name, std::move(value));
  output_.append(std::move(column));
}

void RowEdits::replace(size_t index, ExprPtr value) {
  Column &column = output_.columns[index];
  column.type = value->type;
  column.stored = define(column.name, std::move(value));
  column.lazy.reset();
}

void RowEdits::put(size_t source, Xml name, ExprPtr value, Format format) {
  if (const std::string bound = step_.bind(name.text()); !bound.empty())
    append({bound, Type::String, std::move(format)}, std::move(value));
  else
    replace(source, std::move(value));
}

void RowEdits::finish(std::string_view errorCode, const ExprPtr &errorField) {
  step_.applyOrReject(input_, std::move(work_), errorCode, errorField);
  output_.stream = input_.stream;
  step_.output(output_);
}

PartField::PartField(const Step &step, Xml field)
    : column{field["name"].text(), readType(step, field["type"]).value_or(Type::String), readFormat(field)},
      nulls{ir::string(field["nullif"].text()), ir::string(field["ifnull"].text())} {
  column.format.trim = readTrim(field["trimtype"]);
}

ExprPtr PartField::read(const Step &step, ExprPtr part) const {
  return parseWithNulls(step, std::move(part), column.type, column.format, nulls);
}

} // namespace ktrc::frontend
