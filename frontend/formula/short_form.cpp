#include "frontend/formula/short_form.h"

#include "runtime/value/big_number.h"

#include <algorithm>

namespace ktrc::frontend::formula {
namespace {

using ir::call;

/// More than the rounding of one quotient.
constexpr double quotientError = 1e-40;
/// The most by which a field may multiply a quotient, and with it the error.
constexpr double largestFactor = 1e7;

/// Counts nodes off the budget, and stops when it is spent.
bool fits(const ir::Expr &expr, int &budget) {
  --budget;
  return budget > 0 && std::ranges::all_of(expr.operands, [&](const ExprPtr &part) { return fits(*part, budget); });
}

/// A form repeats the operands of the general expression, so nested ones could double the code at each level.
ShortForm checked(const ShortForm &form) {
  int budget = 1000;
  const bool isSmall = fits(*form.dividend, budget) && (!form.divisor || fits(*form.divisor, budget));
  return isSmall && form.error < 1e-20 ? form : ShortForm();
}

/// Either factor may be missing, and is then 1.
ExprPtr product(const ExprPtr &a, const ExprPtr &b) { return a && b ? call("short_multiply", {a, b}) : a ? a : b; }
double wholeError(const ShortForm &form) { return form.divisor ? form.error + quotientError : 0; }

rt::BigNumber decimalOf(rt::TextBuilder &arena, const ExprPtr &literal) {
  return literal->type == Type::Integer ? rt::big::fromInteger(arena, literal->scalar.integer())
                                        : literal->value().bigNumber();
}

double sizeOf(const ExprPtr &literal) {
  rt::TextBuilder arena;
  return __builtin_fabs(rt::big::toNumber(decimalOf(arena, literal)));
}

/// 1 divided by the literal, if that ends.
ShortForm reciprocal(const ExprPtr &literal) {
  rt::TextBuilder arena;
  const std::optional<rt::BigNumber> exact =
      rt::big::divide(arena, rt::big::fromInteger(arena, 1), decimalOf(arena, literal), 0, rt::Rounding::Unnecessary);
  return exact ? ShortForm::of(ir::constant(Type::BigNumber, rt::big::dropZeroFraction(arena, *exact))) : ShortForm();
}

ShortForm sum(std::string_view function, const ShortForm &a, const ShortForm &b) {
  return checked({call(function, {product(a.dividend, b.divisor), product(b.dividend, a.divisor)}),
                  product(a.divisor, b.divisor), wholeError(a) + wholeError(b)});
}

ShortForm multiplied(const ShortForm &a, const ShortForm &b) {
  if (b.divisor)
    return a.divisor ? ShortForm() : multiplied(b, a);
  if (!a.divisor)
    return checked({product(a.dividend, b.dividend)});
  const double size = b.literal ? sizeOf(b.literal) : largestFactor;
  const ExprPtr factor = b.literal ? b.dividend : call("short_within", {b.dividend, ir::number(size)});
  return checked({product(a.dividend, factor), a.divisor, wholeError(a) * size});
}

ShortForm divided(const ShortForm &a, const ShortForm &b) {
  if (b.divisor || (a.divisor && !(b.literal && sizeOf(b.literal) >= 1)))
    return {};
  if (const ShortForm factor = b.literal && !a.divisor ? reciprocal(b.literal) : ShortForm())
    return multiplied(a, factor);
  return checked({a.dividend, product(a.divisor, b.dividend), wholeError(a)});
}

ExprPtr whole(const ShortForm &form, bool down) {
  const ExprPtr divisor = form.divisor ? form.divisor : ShortForm::of(ir::integer(1)).dividend;
  return call("short_quotient_to_integer", {form.dividend, divisor, ir::number(form.error), ir::boolean(down)});
}

} // namespace

ShortForm ShortForm::of(const ExprPtr &number) {
  const Type type = number->type;
  const char *function = type == Type::Integer  ? "short_of_integer"
                         : type == Type::Number ? "short_of_number"
                                                : "short_of_big_number";
  return checked({.dividend = call(function, {number}),
                  .literal = number->kind == ir::Expr::Constant && type != Type::Number ? number : nullptr});
}

ShortForm ShortForm::apply(char sign, const ShortForm &other) const {
  if (!*this || !other)
    return {};
  if (sign == '+' || sign == '-')
    return sum(sign == '+' ? "short_add" : "short_subtract", *this, other);
  return sign == '*' ? multiplied(*this, other) : divided(*this, other);
}

ShortForm ShortForm::combine(std::string_view function, const ShortForm &other) const {
  return isExact() && other.isExact() ? checked({call(function, {dividend, other.dividend})}) : ShortForm();
}

ShortForm ShortForm::negated() const {
  return *this ? checked({call("short_subtract", {ir::integer(0), dividend}), divisor, error}) : ShortForm();
}

ShortForm ShortForm::absolute() const {
  if (!*this)
    return {};
  return checked({call("short_abs", {dividend}), divisor ? call("short_abs", {divisor}) : nullptr, error});
}

ShortForm ShortForm::floor() const { return *this ? of(whole(*this, true)) : ShortForm(); }

ExprPtr ShortForm::to(Type type) const {
  if (!*this || (type != Type::Integer && type != Type::Number))
    return nullptr;
  if (type == Type::Integer)
    return whole(*this, false);
  return divisor ? call("short_quotient_to_number", {dividend, divisor, ir::number(error)})
                 : call("short_to_number", {dividend});
}

ExprPtr ShortForm::sign() const {
  if (!*this)
    return nullptr;
  if (!divisor)
    return call("short_sign", {dividend});
  return call("truncate_to_integer", {call("double_signum", {to(Type::Number)})});
}

ExprPtr withFastPath(const Step &step, const ExprPtr &quick, const ExprPtr &general) {
  constexpr std::string_view setting = "KTRC_FORMULA_FAST_PATH";
  if (!quick || (step.bindVariable(setting) && !step.bindSwitch(setting)))
    return general;
  return ir::coalesce(ir::attempt(quick, ir::null(general->type)), general);
}

} // namespace ktrc::frontend::formula
