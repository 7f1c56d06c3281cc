#include "frontend/script/builder.h"

#include "frontend/values/convert.h"
#include "frontend/values/dates.h"
#include "runtime/base/strings.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace ktrc::frontend::script {
namespace {

using ir::call;

ExprPtr orElse(const Value &value, ExprPtr expr, ExprPtr ifNull) {
  return value.nullable ? ir::coalesce(std::move(expr), std::move(ifNull)) : expr;
}
bool isSurelyString(const Value &value) { return value.kind == Value::String && !value.nullable; }
bool hasText(const Value &value) {
  return value.asPrimitive().isPrimitive() || (value.kind == Value::Mixed && value.expr);
}

/// Arithmetic is cheaper than a branch around it.
bool isWorthSkipping(const ExprPtr &expr) {
  if (expr->kind == ir::Expr::IsNull && expr->operands[0]->kind == ir::Expr::Ref)
    return false;
  return !expr->isPure() || rt::isView(expr->type) || std::ranges::any_of(expr->operands, isWorthSkipping);
}

Value withoutExpressions(Value value) {
  for (ExprPtr *part : value.parts())
    *part = ir::null((*part)->type);
  return value;
}

} // namespace

void Builder::declineUse(const Value &value) const {
  constexpr std::string_view things[] = {"a date", "an array", "a regular expression", "a Java string", "a status"};
  decline(value.kind >= Value::Date && value.kind <= Value::Status
              ? rt::cat("this use of ", things[value.kind - Value::Date])
              : "a value whose type differs from row to row");
}

ExprPtr Builder::share(ExprPtr value, std::string name) {
  if (value->isConstant() || value->kind == ir::Expr::Ref)
    return value;
  if (value->canFail)
    name = target, value = ir::blame(value, target);
  if (guard && isWorthSkipping(value))
    value = ir::ifElse(guard, value, ir::null(value->type));
  return work.define(std::move(name), std::move(value));
}

Value Builder::share(Value value, const std::string &name) {
  for (ExprPtr *part : value.parts())
    *part = share(*part, part == &value.expr ? name : "undefined");
  return value;
}

void Builder::failIf(const ExprPtr &condition, const Value &message, bool namesLine) {
  const ExprPtr text =
      ir::concat({ir::string(line && namesLine ? rt::cat("line ", line, " of the script: ") : ""), toString(message)});
  work.check(ir::ifElse(guard ? ir::logicalAnd(guard, condition) : condition,
                        call("fail", {message.split ? call("ecma_well_formed", {text}) : text}), ir::boolean(true)));
}

Value Builder::select(const ExprPtr &condition, const Value &a, const Value &b) {
  if (a == b || (a.kind == Value::Pattern && b.kind == Value::Pattern && a.expr->text == b.expr->text))
    return a;
  if (a.kind == Value::Pattern || b.kind == Value::Pattern)
    return {Value::Mixed};
  Value result{Value::Mixed, nullptr, a.nullable || b.nullable || a.isNullish() || b.isNullish(), a.split || b.split};
  result.element = commonElement(a.element, b.element);
  result.traits = a.traits | b.traits;
  if (a.mayBeUndefined() || b.mayBeUndefined())
    result.undefinedIf = choose(condition, a.isUndefined(), b.isUndefined());

  if (a.isNullish() && b.isNullish())
    result.kind = Value::Null;
  else if (a.kind == b.kind && a.expr && b.expr)
    result.kind = a.kind, result.expr = choose(condition, a.expr, b.expr);
  else if (a.isNullish() && b.expr)
    result.kind = b.kind, result.expr = choose(condition, ir::null(b.expr->type), b.expr);
  else if (b.isNullish() && a.expr)
    result.kind = a.kind, result.expr = choose(condition, a.expr, ir::null(a.expr->type));
  else if (hasText(a) && hasText(b))
    result.expr = choose(condition, rawText(a), rawText(b));
  else
    return {Value::Mixed};
  return result;
}

bool Builder::widen(std::optional<Value> &shape, const Value &value) {
  const auto facts = [](const Value &of) {
    return std::tuple(of.kind, of.expr != nullptr, of.nullable, of.split, of.undefinedIf != nullptr, of.element,
                      of.traits);
  };
  const Value wider = withoutExpressions(shape ? select(ir::boolean(true), value, *shape) : value);
  const bool grew = !shape || facts(wider) != facts(*shape);
  shape = wider;
  return grew;
}

std::vector<ExprPtr> Builder::partsAs(const Value &shape, const Value &value) {
  Value converted = select(ir::boolean(true), value, shape);
  std::vector<ExprPtr> parts;
  for (const ExprPtr *part : converted.parts())
    parts.push_back(*part);
  return parts;
}

Value Builder::readField(const Column &column) {
  const ExprPtr value = valueOf(step, column);
  switch (column.type) {
  case Type::Boolean:
    return {Value::Boolean, value, true};
  case Type::Integer:
    return {Value::Number, ir::blame(call("ecma_from_integer", {value}), column.name), true};
  case Type::Number:
    return {Value::Number, value, true};
  case Type::BigNumber:
    return {Value::Number, call("big_number_to_number", {value}), true};
  case Type::String:
    return {Value::String, value, true};
  case Type::Date:
    return fromDate(value, true);
  case Type::Timestamp: {
    Value date = fromDate(call("timestamp_to_date", {value}), true);
    return date.traits = Value::SqlTimestamp, date;
  }
  default:
    decline(rt::cat("the ", rt::typeName(column.type), " field '", column.name, "'"));
  }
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
  case Value::Array:
  case Value::JavaString:
    return negation(value.isNullOrUndefined());
  default:
    declineUse(value);
  }
}

ExprPtr Builder::rawNumber(const Value &value) {
  switch (value.kind) {
  case Value::Undefined:
  case Value::Null:
    return ir::null(Type::Number);
  case Value::Boolean:
    return call("integer_to_number", {call("boolean_to_integer", {value.expr})});
  case Value::Number:
  case Value::Date:
    return value.expr;
  case Value::String:
  case Value::Array:
  case Value::JavaString:
    return call("ecma_to_number", {rawText(value)});
  default:
    declineUse(value);
  }
}

ExprPtr Builder::rawText(const Value &value) {
  if (value.isNullish())
    return ir::null(Type::String);
  if (value.kind == Value::Boolean)
    return call("format_boolean", {value.expr, ir::boolean(true)});
  if (value.kind == Value::Number)
    return call("ecma_to_string", {value.expr});
  if (value.kind == Value::Array)
    return call("ecma_array_join", {value.expr, ir::string(",")});
  if (value.kind == Value::Date && !(value.traits & ~Value::Aliased))
    return javaDateText(toDate(value));
  if (!hasText(value))
    declineUse(value);
  return value.expr;
}

ExprPtr Builder::textOrNull(const Value &value) {
  if (!value.mayBeUndefined())
    return rawText(value);
  return choose(value.isUndefined(), ir::string("undefined"), rawText(value));
}

ExprPtr Builder::toNumber(const Value &value) {
  const ExprPtr ifAbsent = choose(value.isUndefined(), ir::number(NAN), ir::number(0));
  return value.isNullish() ? ifAbsent : orElse(value, rawNumber(value), ifAbsent);
}

ExprPtr Builder::toString(const Value &value) {
  const ExprPtr ifAbsent = choose(value.isUndefined(), ir::string("undefined"), ir::string("null"));
  return value.isNullish() ? ifAbsent : orElse(value, rawText(value), ifAbsent);
}

ExprPtr Builder::numberOr(Arguments arguments, size_t index, double ifMissing) {
  const Value argument = index < arguments.size() ? arguments[index] : Value();
  return choose(argument.isUndefined(), ir::number(ifMissing), toNumber(argument));
}

Value Builder::typeOf(const Value &value) {
  if (value.kind > Value::Array)
    declineUse(value);
  constexpr std::string_view names[] = {"undefined", "object", "boolean", "number", "string", "object", "object"};
  const ExprPtr ifAbsent = choose(value.isUndefined(), ir::string("undefined"), ir::string("object"));
  return {Value::String, choose(value.isNullOrUndefined(), ifAbsent, ir::string(names[value.kind]))};
}

Value Builder::unary(std::string_view operation, const Value &operand) {
  if (operation == "typeof")
    return typeOf(operand);
  if (operation == "~")
    return binary("^", operand, Value::number(ir::number(-1)));
  const ExprPtr number = toNumber(operand);
  return Value::number(operation == "-" ? call("negate_number", {number}) : number);
}

Value Builder::binary(std::string_view operation, const Value &a, const Value &b) {
  static const std::map<std::string_view, std::string_view> arithmetic = {
      {"-", "subtract_number"},   {"*", "multiply_number"},      {"/", "divide_number"}, {"%", "remainder_number"},
      {"&", "ecma_bit_and"},      {"|", "ecma_bit_or"},          {"^", "ecma_bit_xor"},  {"<<", "ecma_shift_left"},
      {">>", "ecma_shift_right"}, {">>>", "ecma_shift_unsigned"}};
  if (const auto found = arithmetic.find(operation); found != arithmetic.end())
    return Value::number(call(found->second, {toNumber(a), toNumber(b)}));
  switch (operation[0]) {
  case '+':
    return add(a.asPrimitive(), b.asPrimitive());
  case '<':
    return Value::boolean(less(a.asPrimitive(), b.asPrimitive(), operation == "<="));
  case '>':
    return Value::boolean(less(b.asPrimitive(), a.asPrimitive(), operation == ">="));
  case '=':
    return Value::boolean(equal(a, b, operation == "==="));
  default:
    return Value::boolean(negation(equal(a, b, operation == "!==")));
  }
}

ExprPtr Builder::equal(Value a, Value b, bool strict) {
  if (!strict)
    a = a.asPrimitive(), b = b.asPrimitive();
  if (a.isNullish())
    std::swap(a, b);
  if (!hasText(a) && !a.isObject())
    declineUse(a);
  if (!b.isNullish() && (!a.isPrimitive() || !b.isPrimitive()))
    declineUse(a.isPrimitive() ? b : a);

  a = share(a), b = share(b);
  const ExprPtr no = ir::boolean(false), yes = ir::boolean(true);
  const ExprPtr alike = strict ? choose(b.isUndefined(), a.isUndefined(), negation(a.isUndefined())) : yes;
  const ExprPtr bothAbsent = choose(b.isNullOrUndefined(), choose(a.isNullOrUndefined(), alike, no), no);
  if (b.isNullish() || (strict && a.kind != b.kind))
    return bothAbsent;
  if (a.isLiteral(Value::String) && b.isLiteral(Value::String))
    return ir::boolean(a.expr->text == b.expr->text);
  const ExprPtr same = a.kind == Value::String && b.kind == Value::String
                           ? call("ecma_same_string", {a.expr, b.expr})
                           : call("ecma_same_number", {rawNumber(a), rawNumber(b)});
  return a.nullable || b.nullable ? ir::coalesce(same, bothAbsent) : same;
}

ExprPtr Builder::less(Value a, Value b, bool orEqual) {
  if (a.kind == Value::Array || b.kind == Value::Array)
    declineUse(a.kind == Value::Array ? a : b);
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
  for (Value *term : {&a, &b})
    if (term->isObject())
      *term = {Value::String, rawText(*term), term->nullable, term->split, term->undefinedIf};
  if (isSurelyString(a) || isSurelyString(b))
    return join(a, b);
  if (a.kind != Value::String && b.kind != Value::String)
    return Value::number(call("add_number", {toNumber(a), toNumber(b)}));
  // Where its strings are absent, + is arithmetic.
  a = share(a), b = share(b);
  const auto noString = [](const Value &value) {
    return value.kind == Value::String ? value.isNullOrUndefined() : ir::boolean(true);
  };
  const auto term = [](const Value &value) { return value.kind == Value::String ? value.absent() : value; };
  const Value sum = add(term(a), term(b));
  return select(ir::logicalAnd(noString(a), noString(b)), sum, join(a, b));
}

} // namespace ktrc::frontend::script
