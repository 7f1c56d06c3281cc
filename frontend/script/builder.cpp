#include "frontend/script/builder.h"

#include "runtime/base/strings.h"

#include <cmath>
#include <map>

namespace ktrc::frontend::script {
namespace {

using ir::call;

ExprPtr isNull(const Value &value) {
  return value.nullable && value.expr ? ir::isNull(value.expr) : ir::boolean(value.kind == Value::Null);
}
ExprPtr orElse(const Value &value, ExprPtr expr, ExprPtr ifNull) {
  return value.nullable ? ir::coalesce(std::move(expr), std::move(ifNull)) : expr;
}
bool isNullish(const Value &value) { return value.kind == Value::Null || value.kind == Value::Undefined; }
bool isPrimitive(const Value &value) { return value.kind <= Value::String; }
bool isSurelyString(const Value &value) { return value.kind == Value::String && !value.nullable; }

} // namespace

void Builder::declineUse(const Value &value) const {
  decline(value.kind == Value::Date     ? "this use of a date"
          : value.kind == Value::Status ? "this use of a status"
                                        : "a value whose type differs from row to row");
}

ExprPtr Builder::share(ExprPtr value, std::string name) {
  if (value->isConstant() || value->kind == ir::Expr::Ref)
    return value;
  // Arithmetic is cheaper than a branch around it.
  if (guard && (!value->isPure() || value->type == Type::String))
    value = ir::ifElse(guard, value, ir::null(value->type));
  return work.define(std::move(name), std::move(value));
}

Value Builder::share(Value value, std::string name) {
  if (value.expr)
    value.expr = share(value.expr, std::move(name));
  return value;
}

void Builder::failIf(const ExprPtr &condition, const Value &message) {
  const ExprPtr text = ir::concat({ir::string(rt::cat("line ", line, " of the script: ")), toString(message)});
  work.check(ir::ifElse(guard ? ir::logicalAnd(guard, condition) : condition,
                        call("fail", {message.split ? call("ecma_well_formed", {text}) : text}), ir::boolean(true)));
}

Value Builder::select(const ExprPtr &condition, const Value &a, const Value &b) {
  if (a.kind == b.kind && a.expr == b.expr)
    return {a.kind, a.expr, a.nullable || b.nullable, a.split};
  Value result{Value::Mixed, nullptr, a.nullable || b.nullable, a.split || b.split};
  const auto hasText = [](const Value &value) {
    return isPrimitive(value) || (value.kind == Value::Mixed && value.expr);
  };
  if (a.kind == b.kind && a.expr && b.expr)
    result.kind = a.kind, result.expr = ir::ifElse(condition, a.expr, b.expr);
  else if (a.kind == Value::Null && b.expr)
    result.kind = b.kind, result.expr = ir::ifElse(condition, ir::null(b.expr->type), b.expr);
  else if (b.kind == Value::Null && a.expr)
    result.kind = a.kind, result.expr = ir::ifElse(condition, a.expr, ir::null(a.expr->type));
  else if (hasText(a) && hasText(b))
    result.expr = ir::ifElse(condition, textOrNull(a), textOrNull(b));
  return result;
}

ExprPtr Builder::toBoolean(const Value &value) {
  const ExprPtr no = ir::boolean(false);
  switch (value.kind) {
  case Value::Undefined:
  case Value::Null:
    return no;
  case Value::Boolean:
    return orElse(value, value.expr, no);
  case Value::Number:
    return orElse(value, call("ecma_is_true", {value.expr}), no);
  case Value::String:
    return ir::logicalNot(call("same_text", {value.expr, ir::string("")}));
  case Value::Date:
    return ir::logicalNot(isNull(value));
  default:
    declineUse(value);
  }
}

ExprPtr Builder::numberOrNull(const Value &value) {
  switch (value.kind) {
  case Value::Undefined:
    return ir::number(NAN);
  case Value::Null:
    return ir::null(Type::Number);
  case Value::Boolean:
    return call("integer_to_number", {call("boolean_to_integer", {value.expr})});
  case Value::Number:
    return value.expr;
  case Value::String:
    return call("ecma_to_number", {value.expr});
  default:
    declineUse(value);
  }
}

ExprPtr Builder::textOrNull(const Value &value) {
  if (isNullish(value))
    return value.kind == Value::Null ? ir::null(Type::String) : ir::string("undefined");
  if (value.kind == Value::Boolean)
    return call("format_boolean", {value.expr, ir::boolean(true)});
  if (value.kind == Value::Number)
    return call("ecma_to_string", {value.expr});
  if (!value.expr || value.expr->type != Type::String)
    declineUse(value);
  return value.expr;
}

ExprPtr Builder::toNumber(const Value &value) { return orElse(value, numberOrNull(value), ir::number(0)); }
ExprPtr Builder::toString(const Value &value) { return orElse(value, textOrNull(value), ir::string("null")); }

Value Builder::unary(std::string_view operation, const Value &operand) {
  if (operation == "~")
    return binary("^", operand, {Value::Number, ir::number(-1)});
  const ExprPtr number = toNumber(operand);
  return {Value::Number, operation == "-" ? call("negate_number", {number}) : number};
}

Value Builder::binary(std::string_view operation, const Value &a, const Value &b) {
  static const std::map<std::string_view, std::string_view> arithmetic = {
      {"-", "subtract_number"},   {"*", "multiply_number"},      {"/", "divide_number"}, {"%", "remainder_number"},
      {"&", "ecma_bit_and"},      {"|", "ecma_bit_or"},          {"^", "ecma_bit_xor"},  {"<<", "ecma_shift_left"},
      {">>", "ecma_shift_right"}, {">>>", "ecma_shift_unsigned"}};
  if (const auto found = arithmetic.find(operation); found != arithmetic.end())
    return {Value::Number, call(found->second, {toNumber(a), toNumber(b)})};
  switch (operation[0]) {
  case '+':
    return add(a, b);
  case '<':
    return {Value::Boolean, less(a, b, operation == "<=")};
  case '>':
    return {Value::Boolean, less(b, a, operation == ">=")};
  case '=':
    return {Value::Boolean, equal(a, b, operation == "===")};
  default:
    return {Value::Boolean, ir::logicalNot(equal(a, b, operation == "!=="))};
  }
}

ExprPtr Builder::equal(Value a, Value b, bool strict) {
  if (isNullish(a))
    std::swap(a, b);
  if (a.kind == Value::Mixed || a.kind == Value::Status)
    declineUse(a);
  if (isNullish(a))
    return ir::boolean(!strict || a.kind == b.kind);
  if (isNullish(b))
    return strict && b.kind == Value::Undefined ? ir::boolean(false) : isNull(a);
  if (!isPrimitive(a) || !isPrimitive(b))
    declineUse(isPrimitive(a) ? b : a);

  a = share(a), b = share(b);
  const ExprPtr bothNull = ir::logicalAnd(isNull(a), isNull(b));
  if (strict && a.kind != b.kind)
    return bothNull;
  const ExprPtr same = a.kind == Value::String && b.kind == Value::String
                           ? call("ecma_same_string", {a.expr, b.expr})
                           : call("ecma_same_number", {numberOrNull(a), numberOrNull(b)});
  return a.nullable || b.nullable ? ir::coalesce(same, bothNull) : same;
}

ExprPtr Builder::less(Value a, Value b, bool orEqual) {
  const auto asNumbers = [&] { return call("ecma_number_less", {toNumber(a), toNumber(b), ir::boolean(orEqual)}); };
  if (a.kind != Value::String || b.kind != Value::String)
    return asNumbers();
  a = share(a), b = share(b);
  const ExprPtr asStrings = call("ecma_string_less", {a.expr, b.expr, ir::boolean(orEqual)});
  return a.nullable || b.nullable ? ir::coalesce(asStrings, asNumbers()) : asStrings;
}

Value Builder::join(const Value &a, const Value &b) {
  std::vector<ExprPtr> pieces;
  for (const ExprPtr &text : {toString(a), toString(b)})
    if (text->kind == ir::Expr::Concat)
      pieces.insert(pieces.end(), text->operands.begin(), text->operands.end());
    else
      pieces.push_back(text);
  const ExprPtr joined = ir::concat(std::move(pieces));
  return {Value::String, a.split && b.split ? call("ecma_pair_halves", {joined}) : joined, false, a.split || b.split};
}

Value Builder::add(Value a, Value b) {
  if (isSurelyString(a) || isSurelyString(b))
    return join(a, b);
  if (a.kind != Value::String && b.kind != Value::String)
    return {Value::Number, call("add_number", {toNumber(a), toNumber(b)})};
  // Where its strings are null, + is arithmetic.
  a = share(a), b = share(b);
  const auto noString = [](const Value &value) {
    return value.kind == Value::String ? isNull(value) : ir::boolean(true);
  };
  const auto term = [](const Value &value) { return value.kind == Value::String ? Value::null() : value; };
  const Value sum = add(term(a), term(b));
  return select(ir::logicalAnd(noString(a), noString(b)), sum, join(a, b));
}

} // namespace ktrc::frontend::script
