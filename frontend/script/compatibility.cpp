// Compatibility mode, as far as a script only reads its fields: their getters, and the Java strings that those give.
// runtime/script/library/values.js.inc has all of it for the interpreter.
#include "frontend/script/builder.h"
#include "frontend/values/convert.h"
#include "frontend/values/numbers.h"

#include <map>

namespace ktrc::frontend::script {

using ir::call;
using Text = std::string_view;

static Value javaString(ExprPtr text, bool nullable, bool split = false) {
  return {Value::JavaString, std::move(text), nullable, split};
}

Value Builder::getFromField(const Column &column, Text getter) {
  const ExprPtr data = valueOf(step, column);
  const auto orZero = [](ExprPtr number) { return Value::number(ir::coalesce(std::move(number), ir::number(0))); };
  const Type type = column.type;

  if (getter == "isNull")
    return Value::boolean(ir::isNull(share(data)));
  if (getter == "getString" && type == Type::String)
    return javaString(data, true);
  if (getter == "getString" && type == Type::Integer)
    return javaString(call("long_to_text", {data, ir::integer(10), ir::integer(0)}), true);
  if (getter == "getString" && type == Type::Number)
    return javaString(call("java_text_of_number", {data}), true);
  if (getter == "getNumber" && isNumeric(type))
    return orZero(type == Type::Number
                      ? data
                      : call(type == Type::Integer ? "integer_to_number" : "big_number_to_number", {data}));
  if (getter == "getInteger" && type == Type::Integer)
    return orZero(readField(column).expr);
  if (getter == "getInteger" && type == Type::Number) {
    const ExprPtr rounded = share(call("ecma_round", {data}));
    return Value::number(ir::ifElse(call("ecma_is_true", {rounded}), rounded, ir::number(0)));
  }
  if (getter == "getBoolean" && type == Type::Boolean)
    return Value::boolean(ir::coalesce(data, ir::boolean(false)));
  if (getter == "getDate" && type == Type::Date) {
    // The field's object holds it too.
    Value date = readField(column);
    return date.traits |= Value::Aliased, date;
  }
  decline(rt::cat(getter, " of the ", rt::typeName(type), " field '", column.name, "' in compatibility mode"));
}

std::optional<Value> Builder::javaStringMethod(const Value &self, Text name, Arguments arguments) {
  static const std::map<Text, Text> edits = {
      {"toUpperCase", "upper_case"}, {"toLowerCase", "lower_case"}, {"trim", "string_trim"}};
  const Value plain = self.asPrimitive();
  const size_t count = arguments.size();
  const Value first = count ? arguments[0].asPrimitive() : Value();
  const bool takesText = count == 1 && first.kind == Value::String;

  if (edits.contains(name))
    return javaString(call(edits.at(name), {self.expr}), false, self.split);
  if (name == "toString")
    return self;
  if (name == "length")
    return property(plain, name);
  if (name == "equals" && takesText)
    return binary("===", plain, first);
  if (name == "equalsIgnoreCase" && takesText && !first.nullable)
    return stringMethod(plain, name, arguments);
  if (name == "substring" && (count == 1 || (count == 2 && !arguments[1].mayBeUndefined()))) {
    const Value size = share(property(plain, "length")), begin = share(Value::number(toNumber(first)));
    const Value end = count == 2 ? share(Value::number(toNumber(arguments[1]))) : size;
    const ExprPtr fits = ir::logicalAnd(less(Value::number(ir::number(0)), begin, true),
                                        ir::logicalAnd(less(begin, end, true), less(end, size, true)));
    Value problem = Value::string("the range ");
    for (const Value &piece :
         {begin, Value::string(" to "), end, Value::string(" is outside the text '"), plain, Value::string("'")})
      problem = join(problem, piece);
    failIf(negation(fits), problem);
    return javaString(call("ecma_substring", {self.expr, begin.expr, end.expr}), false, true);
  }
  // Where Java has no such method, or the same one, it is JavaScript's.
  if (isAmong(name, "charCodeAt match search slice substr") || (isAmong(name, "indexOf lastIndexOf") && takesText) ||
      (name == "replace" && first.kind == Value::Pattern))
    return stringMethod(plain, name, arguments);
  return std::nullopt;
}

} // namespace ktrc::frontend::script
