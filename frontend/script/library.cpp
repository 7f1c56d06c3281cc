// The functions, methods and constants that a compiled script may use.
#include "frontend/script/builder.h"
#include "frontend/values/convert.h"
#include "frontend/values/dates.h"
#include "runtime/base/error.h"
#include "runtime/base/strings.h"
#include "runtime/regex/regex.h"
#include "runtime/script/pdi_dates.h"

#include <cmath>
#include <map>
#include <numbers>

namespace ktrc::frontend::script {
namespace {

using ir::call;
using rt::cat;
using Text = std::string_view;
using Functions = std::map<Text, Text>;

bool isLiteral(const Value &value, Value::Kind kind) {
  return value.kind == kind && value.expr->kind == ir::Expr::Constant;
}

/// The value, if it is a literal whole number in the range.
std::optional<int64_t> literalWithin(const Value &value, int64_t low, int64_t high) {
  for (int64_t candidate = low; candidate <= high && isLiteral(value, Value::Number); ++candidate)
    if (value.expr->scalar.number() == static_cast<double>(candidate))
      return candidate;
  return std::nullopt;
}

Value number(ExprPtr expr) { return {Value::Number, std::move(expr)}; }
Value boolean(ExprPtr expr) { return {Value::Boolean, std::move(expr)}; }

} // namespace

std::optional<Value> Builder::constant(Text name) {
  static const std::map<Text, double> numbers = {
      {"NaN", NAN}, {"Infinity", INFINITY}, {"Math.PI", std::numbers::pi}, {"Math.E", std::numbers::e}};
  if (numbers.contains(name))
    return number(ir::number(numbers.at(name)));
  if (name == "true" || name == "false")
    return boolean(ir::boolean(name == "true"));
  if (name == "null" || name == "undefined")
    return name == "null" ? Value::null() : Value();
  if (name == "CONTINUE_TRANSFORMATION" || name == "SKIP_TRANSFORMATION")
    return Value{Value::Status, ir::boolean(name[0] == 'C')};
  return std::nullopt;
}

Value Builder::function(Text name, std::span<const Value> arguments) {
  static const Functions ofNumber = {{"Math.abs", "abs_number"},
                                     {"Math.floor", "floor_number"},
                                     {"Math.ceil", "ceiling_number"},
                                     {"Math.round", "ecma_round"},
                                     {"Math.sqrt", "square_root"}};
  const size_t count = arguments.size();
  const Value first = count ? arguments[0] : Value();

  if (count && (name == "Math.max" || name == "Math.min")) {
    ExprPtr best = toNumber(first);
    for (const Value &next : arguments.subspan(1))
      best = share(call(name == "Math.max" ? "ecma_max" : "ecma_min", {best, toNumber(next)}));
    return number(best);
  }
  if (name == "Math.pow" && count == 2)
    return number(call("ecma_pow", {toNumber(first), toNumber(arguments[1])}));
  if (name == "parseInt" && (count == 1 || (count == 2 && literalWithin(arguments[1], 10, 10))))
    return number(call("ecma_parse_int", {toString(first), ir::boolean(count == 2)}));
  if (count == 1) {
    if (ofNumber.contains(name))
      return number(call(ofNumber.at(name), {toNumber(first)}));
    if (name == "Number")
      return number(toNumber(first));
    if (name == "Boolean")
      return boolean(toBoolean(first));
    if (name == "String")
      return {Value::String, toString(first), false, first.split};
    if (name == "parseFloat")
      return number(call("ecma_parse_float", {toString(first)}));
    if (name == "isNaN" || name == "isFinite")
      return boolean(call(name == "isNaN" ? "ecma_is_nan" : "ecma_is_finite", {toNumber(first)}));
  }

  try {
    if (const auto result = count ? pdiFunction(name, first, arguments.subspan(1)) : std::nullopt)
      return *result;
  } catch (const rt::Error &) {
    decline(cat("a malformed argument of ", name));
  }
  decline(cat("this call of ", name));
}

/// Most give null or NaN for null. Each has its own way with undefined, which is left to the interpreter.
std::optional<Value> Builder::pdiFunction(Text name, const Value &first, std::span<const Value> rest) {
  static const Functions ofNumber = {{"abs", "abs_number"}, {"floor", "floor_number"}, {"ceil", "ceiling_number"}};
  const auto result = [&](Value::Kind kind, ExprPtr expr) {
    return Value{kind, share(std::move(expr)), first.nullable, first.split && kind == Value::String};
  };
  const auto orNan = [](ExprPtr expr) { return number(ir::coalesce(std::move(expr), ir::number(NAN))); };
  const auto isText = [&](size_t index) { return isLiteral(rest[index], Value::String); };
  const size_t count = rest.size() + 1;

  if (count == 2 && isText(0) && !rest[0].expr->text.empty()) {
    const Format format{.mask = rest[0].expr->text, .lenientDate = true};
    if (name == "date2str" && first.kind == Value::Date)
      return result(Value::String, formatDate(step, first.expr, format));
    if (name == "str2date" && first.kind == Value::String && !first.split)
      return result(Value::Date, parseDate(step, first.expr, Type::Date, format));
    if (name == "num2str" && first.kind == Value::Number) {
      const ExprPtr value = share(first.expr);
      failIf(ir::coalesce(call("ecma_is_nan", {value}), ir::boolean(false)),
             {Value::String, ir::string("'NaN' is not a number")});
      return result(Value::String, formatNumeric(step, value, format));
    }
  }
  if (first.kind == Value::Date) {
    const auto whole = [&](ExprPtr expr) { return orNan(call("integer_to_number", {std::move(expr)})); };
    const auto unit = [&](size_t index) {
      return ir::integer(static_cast<int64_t>(rt::script::dateUnitNamed(rest[index].expr->text)));
    };
    if (count == 1 && (name == "year" || name == "quarter" || name == "month")) {
      const Value part = whole(call(cat("wall_", name), {wallTime(first.expr)}));
      return name == "month" ? binary("-", part, number(ir::number(1))) : part;
    }
    if (name == "dateDiff" && count == 3 && rest[0].kind == Value::Date && isText(1))
      return whole(call("script_date_diff", {first.expr, rest[0].expr, unit(1), timeZone()}));
    if (name == "dateAdd" && count == 3 && isText(0) && rest[1].kind == Value::Number)
      return Value{Value::Date, share(call("script_date_add", {first.expr, unit(0), rest[1].expr, timeZone()})), true};
  }
  if (first.kind != Value::String && first.kind != Value::Number)
    return std::nullopt;

  if (count == 1) {
    if (ofNumber.contains(name))
      return orNan(call(ofNumber.at(name), {numberOrNull(first)}));
    if (name == "trunc")
      return result(Value::Number, call("floor_number", {numberOrNull(first)}));
    if (name == "isNum")
      return result(Value::Boolean, ir::logicalNot(call("ecma_is_nan", {numberOrNull(first)})));
    if (name == "isEmpty")
      return boolean(call("same_text", {textOrNull(first), ir::string("")}));
    if (name == "upper" || name == "lower")
      return result(Value::String, call(cat(name, "_case"), {textOrNull(first)}));
    if (name == "trim")
      return result(Value::String, trimmed(textOrNull(first), Trim::Both));
  }
  if (name == "substr" && (count == 2 || count == 3)) {
    const ExprPtr size = count == 3 ? toNumber(rest[1]) : ir::number(INFINITY);
    const ExprPtr part = call("ecma_strict_substr", {textOrNull(first), toNumber(rest[0]), size});
    return Value{Value::String, share(part), first.nullable, true};
  }
  if (name == "indexOf" && count == 2 && rest[0].kind == Value::String)
    return number(
        ir::coalesce(call("ecma_index_of", {textOrNull(first), rest[0].expr, ir::number(0)}), ir::number(-1)));
  if (name == "replace" && count == 3 && isText(0) && isText(1) && !first.split) {
    const std::string &pattern = rest[0].expr->text;
    rt::Regex::cached(pattern);
    return result(Value::String,
                  call("regex_replace_groups", {textOrNull(first), rest[1].expr, ir::options({{"pattern", pattern}})}));
  }
  if (name == "getVariable" && count == 2 && isLiteral(first, Value::String)) {
    const ExprPtr value = call("value_of_variable", {ir::options({{"name", first.expr->text}})});
    return Value{Value::String, ir::coalesce(value, toString(rest[0])), false, rest[0].split};
  }
  return std::nullopt;
}

Value Builder::dereference(Value self, Text member) {
  if (self.kind < Value::Boolean || self.kind > Value::Date)
    decline(cat("'", member, "' of a value whose type is not known"));
  if (self.nullable) {
    self = share(self);
    failIf(ir::isNull(self.expr), {Value::String, ir::string(cat("TypeError: cannot read '", member, "' of null"))});
    self.nullable = false;
  }
  return self;
}

Value Builder::property(Value self, Text name) {
  if (self.kind != Value::String || name != "length")
    decline(cat("the property ", name));
  return number(call("integer_to_number", {call("text_length", {dereference(std::move(self), name).expr})}));
}

Value Builder::method(Value self, Text name, std::span<const Value> arguments) {
  self = dereference(std::move(self), name);
  if (name == "toString" && arguments.empty())
    return {Value::String, toString(self), false, self.split};
  if (self.kind == Value::Date && name == "getTime" && arguments.empty())
    return number(call("integer_to_number", {call("date_to_integer", {self.expr})}));
  if (self.kind == Value::Number && name == "toFixed" && arguments.size() <= 1)
    if (const auto decimals = arguments.empty() ? 0 : literalWithin(arguments[0], 0, 20))
      return {Value::String, call("ecma_to_fixed", {self.expr, ir::integer(*decimals)})};
  if (self.kind == Value::String)
    if (const auto result = stringMethod(self, name, arguments))
      return *result;
  decline(cat("this call of the method ", name));
}

std::optional<Value> Builder::stringMethod(const Value &self, Text name, std::span<const Value> arguments) {
  static const Functions edits = {{"toUpperCase", "upper_case"}, {"toLowerCase", "lower_case"}, {"trim", "ecma_trim"}};
  const size_t count = arguments.size();
  const auto position = [&](size_t index, double ifMissing) {
    return index < count && arguments[index].kind != Value::Undefined ? toNumber(arguments[index])
                                                                      : ir::number(ifMissing);
  };

  if (edits.contains(name))
    return Value{Value::String, call(edits.at(name), {self.expr}), false, self.split};
  if (name == "substring" || name == "substr" || name == "slice")
    return Value{Value::String, call(cat("ecma_", name), {self.expr, position(0, 0), position(1, INFINITY)}), false,
                 true};
  if (name == "charAt")
    return Value{Value::String, call("ecma_char_at", {self.expr, position(0, 0)}), false, true};
  if (name == "charCodeAt")
    return number(call("ecma_char_code_at", {self.expr, position(0, 0)}));
  if (name == "indexOf" && count)
    return number(call("ecma_index_of", {self.expr, toString(arguments[0]), position(1, 0)}));
  if (name == "lastIndexOf" && count == 1)
    return number(call("ecma_last_index_of", {self.expr, toString(arguments[0])}));
  if (name == "equals" && count == 1)
    return binary("===", {Value::String, self.expr}, {Value::String, toString(arguments[0])});
  if (name == "equalsIgnoreCase" && count == 1)
    return binary("===", {Value::String, call("folded_case", {self.expr})},
                  {Value::String, call("folded_case", {toString(arguments[0])})});
  if (name == "concat") {
    Value joined = self;
    for (const Value &next : arguments)
      joined = share(join(joined, next));
    return joined;
  }
  if (name == "replace" && count == 2 && isLiteral(arguments[0], Value::String) &&
      isLiteral(arguments[1], Value::String) && arguments[1].expr->text.find('$') == Text::npos) {
    const ExprPtr replaced = call("ecma_replace", {self.expr, arguments[0].expr, arguments[1].expr});
    return Value{Value::String, self.split ? call("ecma_pair_halves", {replaced}) : replaced, false, self.split};
  }
  return std::nullopt;
}

} // namespace ktrc::frontend::script
