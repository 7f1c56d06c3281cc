// JavaScript's operations as IR expressions.
#pragma once

#include "frontend/script/syntax.h"
#include "frontend/script/value.h"
#include "frontend/step.h"

#include <span>

namespace ktrc::frontend::script {

using Arguments = std::span<const Value>;

/// Collects the assignments of one map. Every branch of the script is in it, and `guard` disarms those not taken.
class Builder {
public:
  explicit Builder(const Step &step) : step(step) {}

  const Step &step;
  Assignments work;
  /// Whether the row reaches the code that is being compiled. Nothing if all rows do.
  ExprPtr guard;
  int line = 0;
  /// The variable whose new value is being computed, if any. A failure names it.
  std::string target;

  [[noreturn]] void decline(std::string construct) const { throw Declined{std::move(construct), line}; }
  /// Computes the value here, so that it can be used often.
  ExprPtr share(ExprPtr value, std::string name = "t");
  Value share(Value value, const std::string &name = "t");
  /// Fails the rows that get here and meet the condition.
  void failIf(const ExprPtr &condition, const Value &message, bool namesLine = true);
  /// The first value if the condition is true, or else the second.
  Value select(const ExprPtr &condition, const Value &a, const Value &b);

  // A shape is a Value without expressions of its own, which describes all that a variable holds at one place.
  /// Makes the shape cover the value. False if it did already.
  bool widen(std::optional<Value> &shape, const Value &value);
  /// The value's expression for each part of a shape that covers it.
  std::vector<ExprPtr> partsAs(const Value &shape, const Value &value);

  Value readField(const Column &column);
  ExprPtr toBoolean(const Value &value);
  ExprPtr toNumber(const Value &value);
  ExprPtr toString(const Value &value);
  /// As toString, but null stays null.
  ExprPtr textOrNull(const Value &value);

  Value unary(std::string_view operation, const Value &operand);
  /// Any that evaluates both operands.
  Value binary(std::string_view operation, const Value &a, const Value &b);

  // The standard library, in library.cpp.
  std::optional<Value> constant(std::string_view name);
  /// A function of JavaScript or of PDI, such as "parseInt", "Math.abs" or "new Date".
  Value function(std::string_view name, Arguments arguments);
  Value method(Value self, std::string_view name, Arguments arguments);
  Value property(Value self, std::string_view name);
  /// Whether a method of this name changes its object. Such a method goes to `change`, which gives `self` a new value.
  static bool changesObject(std::string_view name);
  Value change(Value &self, std::string_view name, Arguments arguments);

  // In arrays.cpp.
  Value array(Arguments elements);
  Value element(Value self, const Value &index);
  Value withElement(Value self, const Value &index, const Value &element);

  /// In compatibility.cpp. The result of a method such as getString, which takes no arguments.
  Value getFromField(const Column &column, std::string_view getter);

  // In dates.cpp.
  static Value fromDate(ExprPtr date, bool nullable);
  /// An expression of the type Date. It fails for an invalid date.
  static ExprPtr toDate(const Value &date);

private:
  [[noreturn]] void declineUse(const Value &value) const;
  // In these two, undefined is null too.
  ExprPtr rawNumber(const Value &value);
  ExprPtr rawText(const Value &value);
  /// An argument that is a number, unless it is missing or undefined.
  ExprPtr numberOr(Arguments arguments, size_t index, double ifMissing);
  ExprPtr equal(Value a, Value b, bool strict);
  ExprPtr less(Value a, Value b, bool orEqual);
  Value add(Value a, Value b);
  Value join(const Value &a, const Value &b);
  Value typeOf(const Value &value);
  /// Fails the row if the value is null or undefined.
  Value dereference(Value self, std::string_view member);

  // Each of these gives nothing for a call that it does not know.
  std::optional<Value> standardFunction(std::string_view name, Arguments arguments);
  std::optional<Value> stringMethod(const Value &self, std::string_view name, Arguments arguments);
  std::optional<Value> javaStringMethod(const Value &self, std::string_view name, Arguments arguments);
  std::optional<Value> searchMethod(const Value &self, std::string_view name, Arguments arguments);
  std::optional<Value> arrayMethod(const Value &self, std::string_view name, Arguments arguments);
  std::optional<Value> changeArray(Value &self, std::string_view name, Arguments arguments);
  std::optional<Value> dateMethod(const Value &self, std::string_view name, Arguments arguments);
  std::optional<Value> changeDate(Value &self, std::string_view name, Arguments arguments);
  std::optional<Value> dateFunction(std::string_view name, Arguments arguments);
  std::optional<Value> pdiFunction(std::string_view name, Arguments arguments);
  std::optional<Value> pdiTypedFunction(std::string_view name, Value first, Arguments rest);
  std::optional<Value> pdiDateFunction(std::string_view name, const Value &first, Arguments rest);
  std::optional<Value> pdiPlainFunction(std::string_view name, const Value &first, Arguments rest);

  /// The settings of an rt::Pattern.
  ExprPtr patternOf(const Value &pattern);
};

} // namespace ktrc::frontend::script
