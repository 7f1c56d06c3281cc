// JavaScript's own functions and constants, and the methods of strings and numbers.
#include "frontend/script/builder.h"
#include "runtime/base/strings.h"

#include <cfloat>
#include <cmath>
#include <map>
#include <numbers>

namespace ktrc::frontend::script {

using ir::call;
using rt::cat;
using Text = std::string_view;
using Functions = std::map<Text, Text>;

std::optional<Value> Builder::constant(Text name) {
  static const std::map<Text, double> numbers = {{"NaN", NAN},
                                                 {"Infinity", INFINITY},
                                                 {"Math.PI", std::numbers::pi},
                                                 {"Math.E", std::numbers::e},
                                                 {"Math.LN2", std::numbers::ln2},
                                                 {"Math.LN10", std::numbers::ln10},
                                                 {"Number.NaN", NAN},
                                                 {"Number.MAX_VALUE", DBL_MAX},
                                                 {"Number.MIN_VALUE", DBL_TRUE_MIN}};
  if (numbers.contains(name))
    return Value::number(ir::number(numbers.at(name)));
  if (name == "true" || name == "false")
    return Value::boolean(ir::boolean(name == "true"));
  if (name == "null" || name == "undefined")
    return name == "null" ? Value::null() : Value();
  if (name == "CONTINUE_TRANSFORMATION" || name == "SKIP_TRANSFORMATION")
    return Value{Value::Status, ir::boolean(name[0] == 'C')};
  return std::nullopt;
}

Value Builder::function(Text name, Arguments arguments) {
  try {
    for (const auto library : {&Builder::standardFunction, &Builder::dateFunction, &Builder::pdiFunction})
      if (const std::optional<Value> result = (this->*library)(name, arguments))
        return *result;
  } catch (const rt::Error &) {
    decline(cat("a malformed argument of ", name));
  }
  decline(cat("this call of ", name));
}

std::optional<Value> Builder::standardFunction(Text name, Arguments arguments) {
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
    return Value::number(best);
  }
  if ((name == "Math.pow" || name == "Math.atan2") && count == 2)
    return Value::number(
        call(name == "Math.pow" ? "ecma_pow" : "double_atan2", {toNumber(first), toNumber(arguments[1])}));
  if (name == "Math.random")
    return Value::number(share(call("random_number", {})));
  if (name == "parseInt" && (count == 1 || (count == 2 && arguments[1].literalWithin(10, 10))))
    return Value::number(call("ecma_parse_int", {toString(first), ir::boolean(count == 2)}));
  if ((name == "new Array" || name == "Array") && (count != 1 || first.kind == Value::String))
    return array(arguments);
  if ((name == "new RegExp" || name == "RegExp") && (count == 1 || count == 2) && first.isLiteral(Value::String) &&
      arguments.back().isLiteral(Value::String)) {
    const Value pattern{Value::Pattern,
                        ir::string(cat(count == 2 ? arguments[1].expr->text : "", "/", first.expr->text))};
    // A malformed one is an error even if it is never used.
    return patternOf(pattern), pattern;
  }
  if (count != 1)
    return std::nullopt;
  if (ofNumber.contains(name))
    return Value::number(call(ofNumber.at(name), {toNumber(first)}));
  if (name.starts_with("Math.") && isAmong(name.substr(5), "acos asin atan cos exp log sin tan"))
    return Value::number(call(cat("double_", name.substr(5)), {toNumber(first)}));
  if (name == "Number")
    return Value::number(toNumber(first));
  if (name == "Boolean")
    return Value::boolean(toBoolean(first));
  if (name == "String")
    return Value{Value::String, toString(first), false, first.split};
  if (name == "parseFloat")
    return Value::number(call("ecma_parse_float", {toString(first)}));
  if (name == "isNaN" || name == "isFinite")
    return Value::boolean(call(name == "isNaN" ? "ecma_is_nan" : "ecma_is_finite", {toNumber(first)}));
  return std::nullopt;
}

Value Builder::dereference(Value self, Text member) {
  if (self.kind > Value::JavaString)
    decline(cat("'", member, "' of a value whose type is not known"));
  if (!self.nullable && !self.isNullish())
    return self;
  self = share(self);
  const Value problem = Value::string(cat("TypeError: cannot read '", member, "' of "));
  failIf(self.isNullOrUndefined(), join(problem, self.absent()));
  return self.isNullish() ? Value() : self.present();
}

Value Builder::property(Value self, Text name) {
  self = dereference(std::move(self), name);
  if (self.isNullish())
    return self;
  if (name == itemCount &&
      (self.traits & Value::Irregular || (self.kind != Value::Array && self.kind != Value::String)))
    decline("'for each' of this value");
  const bool isLength = name == "length" || name == itemCount;
  if (isLength && self.kind == Value::Array)
    return Value::number(call("ecma_array_length", {self.expr}));
  if (isLength && self.kind == Value::String)
    return Value::number(call("integer_to_number", {call("text_length", {self.expr})}));
  decline(cat("the property ", name));
}

Value Builder::method(Value self, Text name, Arguments arguments) {
  self = dereference(std::move(self), name);
  if (self.isNullish())
    return self;
  if (name == "toString" && arguments.empty() && self.kind != Value::JavaString)
    return {Value::String, toString(self), false, self.split};
  if (self.kind == Value::Number && name == "toFixed" && arguments.size() <= 1)
    if (const auto decimals = arguments.empty() ? 0 : arguments[0].literalWithin(0, 20))
      return {Value::String, call("ecma_to_fixed", {self.expr, ir::integer(*decimals)})};
  const std::optional<Value> result = self.kind == Value::String       ? stringMethod(self, name, arguments)
                                      : self.kind == Value::JavaString ? javaStringMethod(self, name, arguments)
                                      : self.kind == Value::Pattern    ? searchMethod(self, name, arguments)
                                      : self.kind == Value::Array      ? arrayMethod(self, name, arguments)
                                      : self.kind == Value::Date       ? dateMethod(self, name, arguments)
                                                                       : std::nullopt;
  if (!result)
    decline(cat("this call of the method ", name));
  return *result;
}

bool Builder::changesObject(Text name) {
  return name.starts_with("set") || isAmong(name, "push pop shift unshift reverse sort");
}

Value Builder::change(Value &self, Text name, Arguments arguments) {
  self = share(dereference(self, name));
  if (self.isNullish())
    return self;
  const std::optional<Value> result = self.kind == Value::Array  ? changeArray(self, name, arguments)
                                      : self.kind == Value::Date ? changeDate(self, name, arguments)
                                                                 : std::nullopt;
  if (!result)
    decline(cat("this call of the method ", name));
  return *result;
}

std::optional<Value> Builder::stringMethod(const Value &self, Text name, Arguments arguments) {
  static const Functions edits = {{"toUpperCase", "upper_case"}, {"toLowerCase", "lower_case"}, {"trim", "ecma_trim"}};
  const size_t count = arguments.size();
  const auto position = [&](size_t index, double ifMissing) { return numberOr(arguments, index, ifMissing); };

  if (edits.contains(name))
    return Value{Value::String, call(edits.at(name), {self.expr}), false, self.split};
  if (name == "substring" || name == "substr" || name == "slice")
    return Value{Value::String, call(cat("ecma_", name), {self.expr, position(0, 0), position(1, INFINITY)}), false,
                 true};
  if (name == "charAt")
    return Value{Value::String, call("ecma_char_at", {self.expr, position(0, 0)}), false, true};
  if (name == "charCodeAt")
    return Value::number(call("ecma_char_code_at", {self.expr, position(0, 0)}));
  if (name == "indexOf" && count)
    return Value::number(call("ecma_index_of", {self.expr, toString(arguments[0]), position(1, 0)}));
  if (name == "lastIndexOf" && count == 1)
    return Value::number(call("ecma_last_index_of", {self.expr, toString(arguments[0])}));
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
  return searchMethod(self, name, arguments);
}

} // namespace ktrc::frontend::script
