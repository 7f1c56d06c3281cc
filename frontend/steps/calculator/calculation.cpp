#include "frontend/steps/calculator/calculation.h"

#include "frontend/values/dates.h"

namespace ktrc::frontend::calculator {

constexpr std::string_view operandTags[] = {"field_a", "field_b", "field_c"};

Calculation::Calculation(Step &step, Xml xml, Rows &rows, WallTimes &wallTimes, Type resultType)
    : step(step), xml(xml), resultType(resultType), rows_(rows), wallTimes_(wallTimes) {
  for (size_t i = xml["calc_type"].is("CONSTANT"); i < std::size(operandTags); ++i) {
    const Xml name = xml[operandTags[i]];
    if (name.text().empty())
      continue;
    Column &column = operands_[i].emplace(rows[name]);
    if (column.lazy) {
      column.stored = step.compute(rows, column.name, valueOf(step, column));
      column.lazy.reset();
    }
  }
}

const Column &Calculation::operand(size_t index) const {
  if (const std::optional<Column> &column = operands_[index])
    return *column;
  xml[operandTags[index]].fail(rt::cat("the calculation of ", rt::quote(xml["field_name"].text()), " needs a field ",
                                       std::string_view("ABC").substr(index, 1)));
}

ExprPtr Calculation::wall(const Column &operand, const std::string &zone) const {
  const ExprPtr date = as(Type::Date, operand);
  if (operand.type != Type::Date && operand.type != Type::Timestamp)
    return wallTime(date, zone);
  ExprPtr &known = wallTimes_[{operand.stored, zone}];
  if (!known)
    known = step.compute(rows_, operand.name + "_wall", wallTime(date, zone));
  return known;
}

ExprPtr Calculation::refuseTypeOfA() const {
  return failUnlessNull(
      a().stored, resultType,
      rt::cat(xml["calc_type"].text(), " does not work on the ", typeName(a().type), " ", rt::quote(a().name)));
}

} // namespace ktrc::frontend::calculator
