// Java's types, conversions and operators.
#include "frontend/java/java.h"
#include "frontend/values/convert.h"
#include "frontend/values/dates.h"

#include <map>

namespace ktrc::frontend::java {

using enum Kind;
using ir::call;
using ir::integer;

namespace {

struct KindFacts {
  std::string_view className;
  Type storage;
  std::string_view primitive;
};

/// In the order of Kind.
constexpr KindFacts facts[] = {
    {"Boolean", Type::Boolean, "boolean"},
    {"Byte", Type::Integer, "byte"},
    {"Short", Type::Integer, "short"},
    {"Character", Type::Integer, "char"},
    {"Integer", Type::Integer, "int"},
    {"Long", Type::Integer, "long"},
    {"Float", Type::Number, "float"},
    {"Double", Type::Number, "double"},
    {"String", Type::String},
    {"BigDecimal", Type::BigNumber},
    {"Date", Type::Date},
    {"Timestamp", Type::Timestamp},
    {"byte[]", Type::Binary},
    {"String[]", Type::Binary},
    {"StringBuilder", Type::String},
    {"RoundingMode", Type::Integer},
    {"MathContext", Type::Integer},
    {"Normalizer.Form", Type::String},
    {"Number", Type::BigNumber},
    {"Locale", Type::String},
    {"DecimalFormatSymbols", Type::String},
    {"SimpleDateFormat", Type::String},
    {"DecimalFormat", Type::String},
    {"Object[]", Type::String},
    {"null", Type::String},
    {"Object", Type::String},
};

const KindFacts &factsOf(Kind kind) { return facts[static_cast<size_t>(kind)]; }
Kind promoted(Kind a, Kind b = Int) { return std::max({a, b, Int}); }

/// Brings a result that was computed in 64 bits into the range of the kind.
ExprPtr narrowed(Kind kind, const ExprPtr &value) {
  switch (kind) {
  case Byte:
  case Short:
  case Int:
    return call("narrow_integer", {value, integer(kind == Byte ? 8 : kind == Short ? 16 : 32)});
  case Char:
    return call("long_and", {value, integer(0xFFFF)});
  case Float:
    return call("narrow_to_float", {value});
  default:
    return value;
  }
}

bool widens(Kind from, Kind to) { return from == to || (from < to && to != Char); }

[[noreturn]] void failOperands(const SourceText &source, std::string_view sign, const Value &a, const Value &b) {
  source.where.fail(rt::cat("the operator ", sign, " cannot take ", a.typeName(), " and ", b.typeName()));
}

ExprPtr sameReference(const SourceText &source, const Value &a, const Value &b) {
  if (a.kind != Boolean)
    source.step.warn(source.where,
                     rt::cat("PDI compares these two ", a.typeName(),
                             " objects by identity; ktrc compares their values, so the result will differ"));
  return ir::with(a.expr, [&](const ExprPtr &x) {
    return ir::with(b.expr, [&](const ExprPtr &y) {
      return ir::ifElse(ir::logicalOr(ir::isNull(x), ir::isNull(y)), ir::logicalAnd(ir::isNull(x), ir::isNull(y)),
                        equals(source, a.kind, x, y));
    });
  });
}

ExprPtr equality(const SourceText &source, std::string_view sign, const Value &a, const Value &b) {
  if (a.kind == Null || b.kind == Null)
    return ir::isNull(a.kind == Null ? b.expr : a.expr);
  if (a.kind == b.kind && !a.isPrimitive() && !b.isPrimitive())
    return sameReference(source, a, b);
  if (a.kind == Boolean && b.kind == Boolean)
    return equals(source, Boolean, as(Boolean, a), as(Boolean, b));
  if (!a.isNumber() || !b.isNumber())
    failOperands(source, sign, a, b);
  const Kind kind = promoted(a.kind, b.kind);
  return kind >= Float ? call("double_equal", {as(kind, a), as(kind, b)})
                       : equals(source, kind, as(kind, a), as(kind, b));
}

ExprPtr relation(std::string_view sign, const Value &a, const Value &b) {
  const Kind kind = promoted(a.kind, b.kind);
  const ExprPtr low = as(kind, sign[0] == '<' ? a : b), high = as(kind, sign[0] == '<' ? b : a);
  const bool strict = sign.size() == 1;
  if (kind >= Float)
    return call(strict ? "double_below" : "double_at_most", {low, high});
  const ExprPtr difference = call("compare_integers", {low, high});
  return strict ? call("is_less", {difference}) : ir::logicalNot(call("is_greater", {difference}));
}

Value shift(std::string_view sign, const Value &a, const Value &b) {
  const Kind kind = promoted(a.kind);
  ExprPtr bits = as(kind, a), count = as(Long, b);
  if (kind == Int) {
    count = call("long_and", {count, integer(31)});
    if (sign == ">>>")
      bits = call("long_and", {bits, integer(UINT32_MAX)});
  }
  const char *function = sign == "<<" ? "long_shift_left" : sign == ">>" ? "long_shift_right" : "long_shift_in_zeros";
  return {kind, narrowed(kind, call(function, {bits, count}))};
}

} // namespace

std::string Value::typeName() const {
  return std::string(isPrimitive() ? factsOf(kind).primitive : factsOf(kind).className);
}

Type storageOf(Kind kind) { return factsOf(kind).storage; }

std::optional<Value> typeNamed(std::string_view name) {
  for (size_t i = 0; i < std::size(facts) && !name.empty(); ++i)
    if (name == facts[i].className || name == facts[i].primitive)
      return Value{static_cast<Kind>(i), ir::null(facts[i].storage), name == facts[i].className};
  return std::nullopt;
}

bool accepts(Kind parameter, const Value &value) {
  if (parameter == Object || parameter == value.kind)
    return true;
  if (parameter <= Double)
    return value.isNumber() && widens(value.kind, parameter);
  return value.kind == Null || (parameter == Date && value.kind == Timestamp);
}

ExprPtr as(Kind kind, const Value &value) {
  ExprPtr expr = value.kind == Null ? ir::null(storageOf(kind)) : value.expr;
  if (!value.isPrimitive())
    expr = required(expr, value.name.empty() ? "a value that the expression needs is null"
                                             : rt::cat("the field ", rt::quote(value.name), " is null"));
  if (kind == value.kind || value.kind == Null)
    return expr;
  if (kind == Date)
    return call("timestamp_to_date", {expr});
  if (kind >= Float)
    return narrowed(kind, value.isIntegral() ? call("integer_to_number", {expr}) : expr);
  if (!value.isIntegral())
    expr = call("saturate_to_integer", {expr, integer(kind == Long ? 64 : 32)});
  return widens(value.kind, kind) ? expr : narrowed(kind, expr);
}

static ExprPtr textOrNull(const SourceText &source, const Value &value) {
  switch (value.kind) {
  case Boolean:
    return call("format_boolean", {value.expr, ir::boolean(true)});
  case Char:
    return call("string_of_char", {value.expr});
  case BigDecimal:
    return call("java_text_of_big_number", {value.expr});
  case Float:
    return call("java_text_of_number", {call("float_as_written", {value.expr})});
  case Date:
  case Timestamp:
    return javaDateText(value.expr);
  case String:
  case StringBuilder:
  case Null:
    return value.expr;
  default:
    if (!value.isNumber())
      source.notSupported(rt::cat("the text of a ", value.typeName()));
    return compatibleText(source.step, {.type = value.expr->type, .stored = value.expr});
  }
}

ExprPtr textOf(const SourceText &source, const Value &value) {
  const ExprPtr text = textOrNull(source, value);
  const bool neverNull = value.isPrimitive() || text->kind == ir::Expr::Constant || text->kind == ir::Expr::Concat;
  return neverNull ? text : ir::coalesce(text, ir::string("null"));
}

ExprPtr order(const SourceText &source, Kind kind, const ExprPtr &a, const ExprPtr &b) {
  if (kind > Timestamp)
    source.notSupported(rt::cat("comparing values of the class ", factsOf(kind).className));
  if (kind > Boolean && kind < Int)
    return call("wrapping_subtract", {a, b});
  return call(kind == String       ? "string_compare"
              : kind == BigDecimal ? "compare_big_number"
                                   : rt::cat("compare_", rt::asciiLower(rt::typeName(a->type)), "s"),
              {a, b});
}

ExprPtr equals(const SourceText &source, Kind kind, const ExprPtr &a, const ExprPtr &b) {
  if (kind == String)
    return call("same_text", {a, b});
  const ExprPtr same = call("is_equal", {order(source, kind, a, b)});
  if (kind != BigDecimal)
    return same;
  return ir::logicalAnd(same, equals(source, Int, call("decimal_scale", {a}), call("decimal_scale", {b})));
}

Value unary(const SourceText &source, char sign, const Value &operand) {
  if (sign == '!' ? operand.kind != Boolean : sign == '~' ? !operand.isIntegral() : !operand.isNumber())
    source.where.fail(rt::cat("the operator ", std::string(1, sign), " cannot take ", operand.typeName()));
  if (sign == '!')
    return {Boolean, ir::logicalNot(as(Boolean, operand))};
  const Kind kind = promoted(operand.kind);
  const ExprPtr value = as(kind, operand);
  if (sign == '+')
    return {kind, value};
  if (kind >= Float)
    return {kind, call("negate_number", {value})};
  return {kind, narrowed(kind, call("wrapping_subtract", {integer(sign == '~' ? -1 : 0), value}))};
}

Value binary(const SourceText &source, std::string_view sign, const Value &a, const Value &b) {
  /// The function for whole numbers, and the one for doubles.
  static const std::map<std::string_view, std::pair<std::string_view, std::string_view>> arithmetic = {
      {"+", {"wrapping_add", "add_number"}},
      {"-", {"wrapping_subtract", "subtract_number"}},
      {"*", {"wrapping_multiply", "multiply_number"}},
      {"/", {"wrapping_divide", "divide_number"}},
      {"%", {"remainder_integer", "remainder_number"}},
      {"&", {"long_and", ""}},
      {"|", {"long_or", ""}},
      {"^", {"long_xor", ""}},
  };
  if (sign == "+" && (a.kind == String || b.kind == String))
    return {String, ir::concat({textOf(source, a), textOf(source, b)})};
  if (sign == "==")
    return {Boolean, equality(source, sign, a, b)};
  if (sign == "!=")
    return {Boolean, ir::logicalNot(equality(source, sign, a, b))};

  const auto found = arithmetic.find(sign);
  const bool isBitwise = found != arithmetic.end() && found->second.second.empty();
  if (a.kind == Boolean && b.kind == Boolean) {
    const ExprPtr x = as(Boolean, a), y = as(Boolean, b);
    if (sign == "&&" || sign == "||")
      return {Boolean, sign == "&&" ? ir::logicalAnd(x, y) : ir::logicalOr(x, y)};
    if (isBitwise)
      return {Boolean,
              call("integer_to_boolean",
                   {call(found->second.first, {call("boolean_to_integer", {x}), call("boolean_to_integer", {y})})})};
  }
  const bool isShift = sign == "<<" || sign.starts_with(">>");
  const Kind kind = promoted(a.kind, b.kind);
  if (!a.isNumber() || !b.isNumber() || sign == "&&" || sign == "||" || ((isBitwise || isShift) && kind >= Float))
    failOperands(source, sign, a, b);
  if (isShift)
    return shift(sign, a, b);
  if (found == arithmetic.end())
    return {Boolean, relation(sign, a, b)};
  const auto [whole, real] = found->second;
  return {kind, narrowed(kind, call(kind >= Float ? real : whole, {as(kind, a), as(kind, b)}))};
}

Value conditional(const SourceText &source, const Value &condition, const Value &a, const Value &b) {
  if (condition.kind != Boolean)
    source.where.fail(rt::cat("the condition before ? must be a boolean, not ", condition.typeName()));
  const ExprPtr test = as(Boolean, condition);
  if (a.kind == Null || b.kind == Null) {
    const Value &other = a.kind == Null ? b : a;
    if (!other.items.empty())
      source.notSupported(rt::cat("a choice between null and ", other.typeName()));
    const ExprPtr null = ir::null(other.expr->type);
    return {other.kind, a.kind == Null ? ir::ifElse(test, null, b.expr) : ir::ifElse(test, a.expr, null), true};
  }
  if (a.kind == b.kind && a.items.empty() && b.items.empty() && a.kind != Objects && !a.isPrimitive() &&
      !b.isPrimitive())
    return {a.kind, ir::ifElse(test, a.expr, b.expr), true};
  const Kind kind = accepts(a.kind, b) ? a.kind : b.kind;
  if (kind > Double || !accepts(kind, a))
    source.notSupported(rt::cat("a choice between ", a.typeName(), " and ", b.typeName()));
  return {kind, ir::ifElse(test, as(kind, a), as(kind, b))};
}

Value cast(const SourceText &source, const Value &type, const Value &operand) {
  if (type.isPrimitive() && (type.isNumber() ? operand.isNumber() : operand.kind == Boolean))
    return {type.kind, as(type.kind, operand)};
  if (!type.isPrimitive() && operand.kind == Null)
    return type.kind == Object ? operand : type;
  if (type.kind == Date && operand.kind == Timestamp)
    return operand;
  if (type.kind != Object && type.kind != operand.kind)
    source.where.fail(rt::cat(operand.typeName(), " cannot be cast to ", type.typeName()));
  Value result = operand;
  result.boxed = true;
  return result;
}

} // namespace ktrc::frontend::java
