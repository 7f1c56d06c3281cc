// JavaScript's values and operations as IR expressions.
#pragma once

#include "frontend/script/syntax.h"
#include "frontend/step.h"

#include <span>

namespace ktrc::frontend::script {

/// What is known of a value when compiling. The expression's null is JavaScript's null.
struct Value {
  enum Kind : uint8_t {
    Undefined,
    Null,
    Boolean,
    Number,
    String,
    Date,
    /// A value for trans_Status. The expression says whether the row goes on.
    Status,
    /// The type differs from row to row. The expression, if there is one, is the value as a string.
    Mixed,
  };

  Kind kind = Undefined;
  /// It cannot fail, so it may be evaluated anywhere or not at all.
  ExprPtr expr;
  bool nullable = false;
  /// A string that may hold half of a surrogate pair.
  bool split = false;

  static Value null() { return {Null, nullptr, true}; }
};

/// Collects the assignments of one map. Every branch of the script is in it, and `guard` disarms those not taken.
class Builder {
public:
  explicit Builder(const Step &step) : step(step) {}

  const Step &step;
  Assignments work;
  /// Whether the row reaches the code that is being compiled. Nothing if all rows do.
  ExprPtr guard;
  int line = 0;

  [[noreturn]] void decline(std::string construct) const { throw Declined{std::move(construct), line}; }
  /// Computes the value here, so that it can be used often.
  ExprPtr share(ExprPtr value, std::string name = "t");
  Value share(Value value, std::string name = "t");
  /// Fails the rows that get here and meet the condition.
  void failIf(const ExprPtr &condition, const Value &message);
  /// The first value if the condition is true, or else the second.
  Value select(const ExprPtr &condition, const Value &a, const Value &b);

  ExprPtr toBoolean(const Value &value);
  ExprPtr toNumber(const Value &value);
  ExprPtr toString(const Value &value);
  /// As toString, but null stays null.
  ExprPtr textOrNull(const Value &value);

  Value unary(std::string_view operation, const Value &operand);
  /// Any that evaluates both operands.
  Value binary(std::string_view operation, const Value &a, const Value &b);

  // The library, in library.cpp.
  std::optional<Value> constant(std::string_view name);
  /// A function of JavaScript or of PDI, such as "parseInt" or "Math.abs".
  Value function(std::string_view name, std::span<const Value> arguments);
  Value method(Value self, std::string_view name, std::span<const Value> arguments);
  Value property(Value self, std::string_view name);

private:
  [[noreturn]] void declineUse(const Value &value) const;
  ExprPtr numberOrNull(const Value &value);
  ExprPtr equal(Value a, Value b, bool strict);
  ExprPtr less(Value a, Value b, bool orEqual);
  Value add(Value a, Value b);
  Value join(const Value &a, const Value &b);
  /// Fails the row if the value is null.
  Value dereference(Value self, std::string_view member);
  std::optional<Value> pdiFunction(std::string_view name, const Value &first, std::span<const Value> rest);
  std::optional<Value> stringMethod(const Value &self, std::string_view name, std::span<const Value> arguments);
};

} // namespace ktrc::frontend::script
