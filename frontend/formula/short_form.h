// The fast path of formulas. Where the scale of a decimal cannot show, as in a Number, an Integer or a comparison, it
// is first computed in registers, with the functions of runtime/functions/short_decimals.h. If they decline, or meet a
// null or a failure, the general expression is evaluated from its start.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend::formula {

/// A short decimal, or the quotient of two. Each operation gives an empty form for what it cannot express.
struct ShortForm {
  ExprPtr dividend, divisor;
  /// How far the general value may be from the rounded quotient, because operations have followed the division.
  double error = 0;
  /// Of a literal: the constant.
  ExprPtr literal;

  /// Of an Integer, a Number or a BigNumber.
  static ShortForm of(const ExprPtr &number);
  explicit operator bool() const { return dividend != nullptr; }
  bool isExact() const { return dividend && !divisor; }

  /// The sign is one of + - * and /.
  ShortForm apply(char sign, const ShortForm &other) const;
  /// Calls a function of two short decimals.
  ShortForm combine(std::string_view function, const ShortForm &other) const;
  ShortForm negated() const;
  ShortForm absolute() const;
  ShortForm floor() const;

  /// As an Integer, which is cut, or as a Number. Nothing for an empty form or another type.
  ExprPtr to(Type type) const;
  /// An Integer with the sign of the value. Nothing for an empty form.
  ExprPtr sign() const;
};

/// `quick`, or `general` where that is null, fails or is missing.
ExprPtr withFastPath(const Step &step, const ExprPtr &quick, const ExprPtr &general);

} // namespace ktrc::frontend::formula
