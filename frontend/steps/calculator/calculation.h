// One line of a Calculator step, and the functions that a line can name.
#pragma once

#include "frontend/values/convert.h"

#include <map>

namespace ktrc::frontend::calculator {

/// Wall times by Date and zone, so that the lines of a step share them.
using WallTimes = std::map<std::pair<ExprPtr, std::string>, ExprPtr>;

class Calculation {
public:
  Calculation(Step &step, Xml xml, Rows &rows, WallTimes &wallTimes, Type resultType);

  /// No operand is lazy. One that the line does not name is a compile error.
  const Column &a() const { return operand(0); }
  const Column &b() const { return operand(1); }
  const Column &c() const { return operand(2); }
  bool hasC() const { return operands_[2].has_value(); }

  ExprPtr as(Type type, const Column &operand) const { return valueAs(step, operand, type); }
  /// What a clock shows at the operand, in the named zone or the run's.
  ExprPtr wall(const Column &operand, const std::string &zone = "") const;
  /// A failure for every row in which A is not null.
  ExprPtr refuseTypeOfA() const;

  Step &step;
  const Xml xml;
  const Type resultType;

private:
  const Column &operand(size_t index) const;

  Rows &rows_;
  WallTimes &wallTimes_;
  std::optional<Column> operands_[3];
};

struct Function {
  std::string_view name;
  /// The type of the result if the line names none. Nothing if it must name one.
  std::optional<Type> defaultType;
  /// The value may have any type, and is then converted.
  std::function<ExprPtr(const Calculation &)> lower;
};

std::vector<Function> arithmeticFunctions();
std::vector<Function> dateFunctions();
std::vector<Function> textFunctions();

} // namespace ktrc::frontend::calculator
