// OpenFormula, typed and lowered as it is parsed. A null is the error N/A: it ends whatever reads it, and as a result
// it is a null again. Any other error is a failure.
#pragma once

#include "frontend/formula/short_form.h"
#include "frontend/values/source_text.h"

namespace ktrc::frontend::formula {

struct Value {
  /// With `branches`, the condition.
  ExprPtr expr;
  /// A Boolean or a Date from a field converts by other rules than one that is computed.
  bool isField = false;
  /// Of an IF: they may differ in type, so each is converted where the value is used.
  std::vector<Value> branches;
  /// Whether a computed Date has a time of day.
  bool hasTime = false;
  /// Of a computed BigNumber.
  ShortForm quick;
};
using Values = std::vector<Value>;
using Exprs = std::vector<ExprPtr>;

Value parse(SourceText &source, const Rows &rows);

/// Applies `lower`, which gives the type, to each value that this may turn out to be.
ExprPtr forEachBranch(const Value &value, Type type, const std::function<ExprPtr(const Value &)> &lower);
/// Evaluates each operand once, in order, and stops at a null.
ExprPtr withOperands(const Exprs &operands, const std::function<ExprPtr(const Exprs &)> &body);

// Conversions.
/// As for a function's parameter. An Integer is cut.
ExprPtr as(const SourceText &source, Type type, const Value &value);
/// The value as it goes into a field of the type.
ExprPtr result(const SourceText &source, const Value &value, Type type);
/// As for an operand of arithmetic, where text that is no number counts as 0.
ExprPtr asOperand(const SourceText &source, const Value &value);
/// A BigNumber, or null for a text that is no number.
ExprPtr numberOrNull(const SourceText &source, const Value &value);
ShortForm shortFormOf(const Value &value);

// Operators and functions.
Value binary(const SourceText &source, std::string_view sign, const Value &a, const Value &b);
/// The name is in upper case.
Value callFunction(const SourceText &source, const std::string &name, const Values &arguments);

} // namespace ktrc::frontend::formula
