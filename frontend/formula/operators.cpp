// The conversions and operators of formulas.
#include "frontend/formula/formula.h"
#include "frontend/values/convert.h"
#include "frontend/values/dates.h"

namespace ktrc::frontend::formula {

using ir::call;

namespace {

ExprPtr castTo(const SourceText &source, Type type, const ExprPtr &value) {
  return convert(source.step, value, {}, type);
}

/// Null too for a text that is no number.
ExprPtr decimalOrNull(const SourceText &source, const Value &value) {
  switch (value.expr->type) {
  case Type::String:
    return call("formula_number_of_text", {value.expr});
  case Type::Date:
    return call("formula_serial", {wallTime(value.expr), ir::boolean(value.isField || value.hasTime)});
  default:
    return castTo(source, Type::BigNumber, value.expr);
  }
}

/// `otherwise` stands in for a text that is no number.
ExprPtr decimalOr(const SourceText &source, const Value &value, const ExprPtr &otherwise) {
  if (value.expr->type != Type::String)
    return decimalOrNull(source, value);
  return withOperands({value.expr}, [&](const Exprs &text) {
    return ir::coalesce(decimalOrNull(source, {text[0]}), otherwise ? otherwise : call("parse_java_big_number", text));
  });
}

ExprPtr textOf(const SourceText &source, const Value &value) {
  const ExprPtr &expr = value.expr;
  switch (expr->type) {
  case Type::String:
    return expr;
  case Type::Boolean: {
    const ExprPtr word = call("format_boolean", {expr, ir::boolean(true)});
    return value.isField ? word : call("upper_case", {word});
  }
  case Type::BigNumber:
    return call("java_text_of_big_number", {expr});
  case Type::Date:
    if (!value.isField)
      source.notSupported("a computed date as text, other than by TEXT with a mask,");
    return javaDateText(expr);
  default:
    return compatibleText(source.step, {.type = expr->type, .stored = expr});
  }
}

ExprPtr logicalOf(const SourceText &source, const Value &value) {
  if (value.expr->type == Type::Boolean)
    return value.expr;
  if (value.expr->type == Type::Date)
    return withOperands({value.expr}, [](const Exprs &) { return ir::boolean(false); });
  if (value.expr->type != Type::String)
    return call("big_number_to_boolean", {decimalOrNull(source, value)});
  return withOperands({call("lower_case", {value.expr})}, [](const Exprs &word) {
    const auto is = [&](std::string_view text) { return call("same_text", {word[0], ir::string(text)}); };
    const ExprPtr message = ir::concat({ir::string("the text '"), word[0], ir::string("' is neither TRUE nor FALSE")});
    return ir::logicalOr(is("true"), ir::ifElse(is("false"), ir::boolean(false), call("fail", {message})));
  });
}

/// Whether a double orders against the value just as its decimal text does.
bool fitsDouble(const ExprPtr &value) {
  constexpr int64_t exact = int64_t{1} << 53;
  if (value->kind == ir::Expr::Constant && value->type == Type::Integer)
    return value->scalar.integer() > -exact && value->scalar.integer() < exact;
  return value->type == Type::Number;
}

/// Of two values that are not null: below, at or above 0.
ExprPtr order(const SourceText &source, const Value &a, const Value &b) {
  const Type left = a.expr->type, right = b.expr->type;
  if (left == right && left != Type::Number && left != Type::BigNumber)
    return call(left == Type::String ? "compare_texts" : rt::cat("compare_", rt::asciiLower(typeName(left)), "s"),
                {a.expr, b.expr});
  // Adding zero makes a zero positive.
  const auto real = [&](const Value &v) {
    return call("add_number", {castTo(source, Type::Number, v.expr), ir::number(0)});
  };
  if (fitsDouble(a.expr) && fitsDouble(b.expr))
    return call("compare_numbers", {real(a), real(b)});
  const auto asTexts = [&] { return call("compare_texts", {textOf(source, a), textOf(source, b)}); };
  const auto isComputedDate = [](const Value &v) { return v.expr->type == Type::Date && !v.isField; };
  if (isComputedDate(a) || isComputedDate(b))
    return call("compare_big_number", {as(source, Type::BigNumber, a), as(source, Type::BigNumber, b)});
  if (!isNumeric(left) && !isNumeric(right))
    return asTexts();
  const ExprPtr asNumbers = call("compare_big_number", {decimalOrNull(source, a), decimalOrNull(source, b)});
  return left == Type::String || right == Type::String ? ir::coalesce(asNumbers, asTexts()) : asNumbers;
}

ExprPtr comparison(const SourceText &source, std::string_view sign, const Value &a, const Value &b) {
  const bool isEquality = sign == "=" || sign == "<>";
  const ExprPtr holds = withOperands({a.expr, b.expr}, [&](const Exprs &both) {
    if (isEquality && both[0]->type == Type::String && both[1]->type == Type::String)
      return call("same_text", both);
    Value left = a, right = b;
    left.expr = both[0];
    right.expr = both[1];
    return call(isEquality                    ? "is_equal"
                : sign == "<" || sign == ">=" ? "is_less"
                                              : "is_greater",
                {order(source, left, right)});
  });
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

ExprPtr as(const SourceText &source, Type type, const Value &value) {
  return forEachBranch(value, type, [&](const Value &branch) {
    if (branch.expr->type == type)
      return branch.expr;
    if (type == Type::String || type == Type::Boolean)
      return type == Type::String ? textOf(source, branch) : logicalOf(source, branch);
    const ExprPtr decimal = decimalOr(source, branch, nullptr);
    return type == Type::Date ? call("formula_date_of_serial", {decimal, timeZone()}) : castTo(source, type, decimal);
  });
}

ExprPtr result(const SourceText &source, const Value &value, Type type) {
  return forEachBranch(value, type, [&](const Value &branch) {
    ExprPtr expr = type == Type::Number && branch.asNumber ? branch.asNumber : branch.expr;
    if (expr->type == type && type != Type::BigNumber)
      return expr;
    if (expr->type == Type::Boolean)
      return failUnlessNull(expr, type,
                            rt::cat("the formula gives a Boolean, but the field is declared as ", typeName(type)));
    if (isNumeric(expr->type))
      expr = call("formula_result", {castTo(source, Type::BigNumber, expr)});
    return convert(source.step, expr, defaultFormat(source.step, expr->type), type);
  });
}

Value binary(const SourceText &source, std::string_view sign, const Value &a, const Value &b) {
  if (sign == "&")
    return callFunction(source, "CONCATENATE", {a, b});
  if (sign.find_first_of("<=>") == 0)
    return {forEachBranch(a, Type::Boolean, [&](const Value &left) {
      return forEachBranch(b, Type::Boolean, [&](const Value &right) { return comparison(source, sign, left, right); });
    })};
  const ExprPtr zero = castTo(source, Type::BigNumber, ir::integer(0));
  const auto operand = [&](const Value &value) {
    return forEachBranch(value, Type::BigNumber, [&](const Value &branch) { return decimalOr(source, branch, zero); });
  };
  const Exprs operands = {operand(a), operand(b)};
  if (sign == "/") {
    const auto quotient = [&](std::string_view function) {
      return withOperands(operands, [&](const Exprs &both) { return call(function, both); });
    };
    return {.expr = quotient("formula_divide"), .asNumber = quotient("formula_divide_to_number")};
  }
  return {withOperands(operands, [&](const Exprs &both) {
    if (sign == "^")
      return call("number_to_big_number",
                  {call("double_pow", {castTo(source, Type::Number, both[0]), castTo(source, Type::Number, both[1])})});
    return call(sign == "+" ? "add_big_number" : sign == "-" ? "subtract_big_number" : "multiply_big_number", both);
  })};
}

} // namespace ktrc::frontend::formula
