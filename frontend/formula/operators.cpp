// The operators of formulas, and the order in which operands are evaluated.
#include "frontend/formula/formula.h"
#include "frontend/values/convert.h"

namespace ktrc::frontend::formula {

using ir::call;

namespace {

ExprPtr asDouble(const SourceText &source, const ExprPtr &number) {
  return convert(source.step, number, {}, Type::Number);
}

/// Whether a double orders against the value just as its decimal text does.
bool fitsDouble(const ExprPtr &value) {
  constexpr int64_t exact = int64_t{1} << 53;
  if (value->kind == ir::Expr::Constant && value->type == Type::Integer)
    return value->scalar.integer() > -exact && value->scalar.integer() < exact;
  return value->type == Type::Number;
}

/// Of two values that are not null: below, at or above 0. Values of different types compare as numbers where one is a
/// number or a serial number and the other can be; otherwise as text.
ExprPtr order(const SourceText &source, const Value &a, const Value &b) {
  const Type left = a.expr->type, right = b.expr->type;
  if (left == right && left != Type::Number && left != Type::BigNumber)
    return call(left == Type::String ? "compare_texts" : rt::cat("compare_", rt::asciiLower(typeName(left)), "s"),
                {a.expr, b.expr});
  // Adding zero makes a zero positive.
  const auto real = [&](const Value &v) { return call("add_number", {asDouble(source, v.expr), ir::number(0)}); };
  if (fitsDouble(a.expr) && fitsDouble(b.expr))
    return call("compare_numbers", {real(a), real(b)});
  const auto compareAs = [&](std::string_view function, Type type) {
    return call(function, {as(source, type, a), as(source, type, b)});
  };
  const auto isSerial = [](const Value &v) { return v.expr->type == Type::Date && !v.isField; };
  if (isSerial(a) || isSerial(b))
    return compareAs("compare_big_number", Type::BigNumber);
  if (!isNumeric(left) && !isNumeric(right))
    return compareAs("compare_texts", Type::String);
  const ExprPtr asNumbers = call("compare_big_number", {numberOrNull(source, a), numberOrNull(source, b)});
  const bool hasText = left == Type::String || right == Type::String;
  return hasText ? ir::coalesce(asNumbers, compareAs("compare_texts", Type::String)) : asNumbers;
}

/// Whether `order` would compare the two as BigNumbers, and never as text.
bool compareAsDecimals(const ExprPtr &a, const ExprPtr &b) {
  return isNumeric(a->type) && isNumeric(b->type) && !(a->type == Type::Integer && b->type == Type::Integer) &&
         !(fitsDouble(a) && fitsDouble(b));
}

ExprPtr comparison(const SourceText &source, std::string_view sign, const Value &a, const Value &b) {
  const bool isEquality = sign == "=" || sign == "<>";
  const char *test = isEquality ? "is_equal" : sign == "<" || sign == ">=" ? "is_less" : "is_greater";
  ExprPtr holds = withOperands({a.expr, b.expr}, [&](const Exprs &both) {
    if (isEquality && both[0]->type == Type::String && both[1]->type == Type::String)
      return call("same_text", both);
    Value left = a, right = b;
    left.expr = both[0];
    right.expr = both[1];
    return call(test, {order(source, left, right)});
  });
  if (compareAsDecimals(a.expr, b.expr))
    if (const ExprPtr difference = shortFormOf(a).apply('-', shortFormOf(b)).sign())
      holds = withFastPath(source.step, call(test, {difference}), holds);
  return sign.size() == 2 ? ir::logicalNot(holds) : holds;
}

ExprPtr operandsFrom(Exprs operands, size_t next, const std::function<ExprPtr(const Exprs &)> &body) {
  if (next == operands.size())
    return body(operands);
  return ir::with(ExprPtr(operands[next]), [&](const ExprPtr &value) {
    operands[next] = value;
    const ExprPtr rest = operandsFrom(operands, next + 1, body);
    return value->kind == ir::Expr::Constant ? rest : ir::ifElse(ir::isNull(value), ir::null(rest->type), rest);
  });
}

} // namespace

ExprPtr withOperands(const Exprs &operands, const std::function<ExprPtr(const Exprs &)> &body) {
  return operandsFrom(operands, 0, body);
}

ExprPtr forEachBranch(const Value &value, Type type, const std::function<ExprPtr(const Value &)> &lower) {
  if (value.branches.empty())
    return value.expr->kind == ir::Expr::Null ? ir::null(type) : lower(value);
  return withOperands({value.expr}, [&](const Exprs &condition) {
    return ir::ifElse(condition[0], forEachBranch(value.branches[0], type, lower),
                      forEachBranch(value.branches[1], type, lower));
  });
}

Value binary(const SourceText &source, std::string_view sign, const Value &a, const Value &b) {
  if (sign == "&")
    return callFunction(source, "CONCATENATE", {a, b});
  if (sign.find_first_of("<=>") == 0)
    return {forEachBranch(a, Type::Boolean, [&](const Value &left) {
      return forEachBranch(b, Type::Boolean, [&](const Value &right) { return comparison(source, sign, left, right); });
    })};
  const Exprs operands = {asOperand(source, a), asOperand(source, b)};
  if (sign == "^")
    return {withOperands(operands, [&](const Exprs &both) {
      return call("number_to_big_number", {call("double_pow", {asDouble(source, both[0]), asDouble(source, both[1])})});
    })};
  const char *function = sign == "+"   ? "add_big_number"
                         : sign == "-" ? "subtract_big_number"
                         : sign == "*" ? "multiply_big_number"
                                       : "formula_divide";
  return {.expr = withOperands(operands, [&](const Exprs &both) { return call(function, both); }),
          .quick = shortFormOf(a).apply(sign[0], shortFormOf(b))};
}

} // namespace ktrc::frontend::formula
