// Finds the methods and constants of Java's class library that expressions can use, and refuses the rest.
#include "frontend/java/advice.h"
#include "frontend/java/method.h"
#include "frontend/values/locale.h"
#include "runtime/value/big_number.h"

#include <algorithm>
#include <limits>
#include <map>
#include <numbers>
#include <span>

namespace ktrc::frontend::java {
namespace {

const std::vector<Method> &allMethods() {
  static const std::vector<Method> all = [] {
    std::vector<Method> methods;
    for (const auto group :
         {stringMethods, builderMethods, characterMethods, numberMethods, decimalMethods, dateMethods})
      std::ranges::move(group(), std::back_inserter(methods));
    return methods;
  }();
  return all;
}

/// The first overload that takes the values.
std::optional<Value> invoke(const SourceText &source, std::string_view name, const Values &values) {
  for (const Method &method : allMethods()) {
    if (method.name != name || !std::ranges::equal(method.parameters, values, accepts))
      continue;
    Invocation in{source, values};
    for (size_t i = 0; i < values.size(); ++i)
      in.arguments.push_back(method.parameters[i] == Object ? values[i].expr : as(method.parameters[i], values[i]));
    const Method::Body &body = method.body;
    const bool isFormat = method.result == SimpleDateFormat || method.result == DecimalFormat;
    return Value{.kind = method.result,
                 .expr = body.function ? call(body.function, in.arguments) : body.lower(in),
                 .boxed = method.boxed,
                 .items = isFormat && values.size() > 1 ? values : Values()};
  }
  return std::nullopt;
}

[[noreturn]] void refuse(const SourceText &source, std::string_view name, std::span<const Value> arguments) {
  std::vector<std::string> types;
  for (const Value &argument : arguments)
    types.push_back(argument.typeName());
  source.refuse(rt::cat("the Java call ", name, "(", rt::join(types, ", "), ") is not supported", pluginAdvice));
}

ExprPtr equalsMethod(const SourceText &source, const Value &receiver, const Value &other) {
  return ir::with(as(receiver.kind, receiver), [&](const ExprPtr &self) {
    if (receiver.kind == other.kind)
      return ir::with(other.expr, [&](const ExprPtr &that) {
        return ir::ifElse(ir::isNull(that), ir::boolean(false), equals(source, receiver.kind, self, that));
      });
    if (receiver.kind == Date && other.kind == Timestamp)
      return equals(source, Date, self, call("timestamp_to_date", {other.expr}));
    if (other.kind != Null)
      source.step.warn(source.where,
                       rt::cat("a ", receiver.typeName(), " never equals a value of the type ", other.typeName()));
    return ir::isNull(self);
  });
}

} // namespace

Format Invocation::mask() const {
  Format format{.mask = constant(0, "a mask"), .lenientDate = true, .lenientNumber = true};
  if (values[0].items.size() < 2)
    return format;
  format.locale = Invocation{source, values[0].items}.constant(1, "a locale");
  if (values[0].kind == DecimalFormat) {
    const NumberSymbols symbols = frontend::Locale::named(source.step, format.locale).numberSymbols();
    format.decimal = symbols.decimal, format.grouping = symbols.grouping, format.currency = symbols.currency;
  }
  return format;
}

void requireClass(const SourceText &source, std::string_view name) {
  const std::string prefix = rt::cat(name, ".");
  if (!typeNamed(name) &&
      std::ranges::none_of(allMethods(), [&](const Method &method) { return method.name.starts_with(prefix); }))
    source.refuse(rt::cat("the Java class ", name, " is not supported", pluginAdvice));
}

Value callMethod(const SourceText &source, const Value &receiver, std::string_view name, Values arguments) {
  if (receiver.isPrimitive())
    source.where.fail(rt::cat("the type ", receiver.typeName(), " has no methods"));
  if (name == "equals" && arguments.size() == 1)
    return {Boolean, equalsMethod(source, receiver, arguments[0])};
  if (name == "toString" && arguments.empty())
    return {String, textOf(source, {receiver.kind, as(receiver.kind, receiver)})};
  if (receiver.isNumber() && arguments.empty()) {
    if (name == "isNaN" || name == "isInfinite")
      return callStatic(source, "Double", name, {receiver});
    if (name.ends_with("Value"))
      if (const std::optional<Value> type = typeNamed(name.substr(0, name.size() - 5)); type && type->isPrimitive())
        return cast(source, *type, receiver);
  }
  const bool readsBuilder =
      receiver.kind == StringBuilder &&
      (name == "length" || name == "charAt" || name == "substring" || name == "indexOf" || name == "lastIndexOf");
  const bool readsNumber = receiver.kind == Number && name.ends_with("Value");
  arguments.insert(arguments.begin(), receiver);
  arguments[0].kind = readsBuilder ? String : readsNumber ? BigDecimal : receiver.kind;
  if (std::optional<Value> result = invoke(source, name, arguments))
    return *result;
  refuse(source, rt::cat(receiver.typeName(), ".", name), std::span(arguments).subspan(1));
}

Value callStatic(const SourceText &source, std::string_view owner, std::string_view name, const Values &arguments) {
  const size_t pattern = !arguments.empty() && arguments[0].kind == Locale;
  if (owner == "String" && name == "format" && pattern < arguments.size() && arguments[pattern].kind == String) {
    const Invocation in{source, arguments};
    const Values rest(arguments.begin() + 1 + static_cast<ptrdiff_t>(pattern), arguments.end());
    return {String, format(source, pattern == 0 ? "" : in.constant(0, "a locale"), in.constant(pattern, "a format"),
                           rest.size() == 1 && rest[0].kind == Objects ? rest[0].items : rest)};
  }
  if (owner == "String" && name == "join" && arguments.size() > 1 &&
      std::ranges::all_of(arguments, [](const Value &value) { return value.kind == String; })) {
    std::vector<ExprPtr> pieces = {textOf(source, arguments[1])};
    for (const Value &value : std::span(arguments).subspan(2))
      pieces.insert(pieces.end(), {as(String, arguments[0]), textOf(source, value)});
    return {String, ir::concat(std::move(pieces))};
  }
  const std::optional<Value> type = typeNamed(owner);
  const bool boxes = name == "new" && type && type->kind <= Double;
  if (std::optional<Value> result = invoke(source, rt::cat(owner, ".", boxes ? "valueOf" : name), arguments))
    return *result;
  refuse(source, name == "new" ? rt::cat("new ", owner) : rt::cat(owner, ".", name), arguments);
}

Value staticField(const SourceText &source, std::string_view owner, std::string_view name) {
  static const std::map<std::string, Value> fields = [] {
    using Limits = std::numeric_limits<double>;
    const auto decimal = [](int64_t value) {
      return Value{BigDecimal, call("integer_to_big_number", {integer(value)})};
    };
    std::map<std::string, Value> all = {
        {"Boolean.TRUE", {Boolean, ir::boolean(true), true}},
        {"Boolean.FALSE", {Boolean, ir::boolean(false), true}},
        {"Integer.MAX_VALUE", {Int, integer(INT32_MAX)}},
        {"Integer.MIN_VALUE", {Int, integer(INT32_MIN)}},
        {"Short.MAX_VALUE", {Short, integer(INT16_MAX)}},
        {"Short.MIN_VALUE", {Short, integer(INT16_MIN)}},
        {"Byte.MAX_VALUE", {Byte, integer(INT8_MAX)}},
        {"Byte.MIN_VALUE", {Byte, integer(INT8_MIN)}},
        {"Long.MAX_VALUE", {Long, integer(INT64_MAX)}},
        {"Long.MIN_VALUE", {Long, integer(INT64_MIN)}},
        {"Double.MAX_VALUE", {Double, ir::number(Limits::max())}},
        {"Double.MIN_VALUE", {Double, ir::number(Limits::denorm_min())}},
        {"Double.NaN", {Double, ir::number(Limits::quiet_NaN())}},
        {"Double.POSITIVE_INFINITY", {Double, ir::number(Limits::infinity())}},
        {"Double.NEGATIVE_INFINITY", {Double, ir::number(-Limits::infinity())}},
        {"Math.PI", {Double, ir::number(std::numbers::pi)}},
        {"Math.E", {Double, ir::number(std::numbers::e)}},
        {"BigDecimal.ZERO", decimal(0)},
        {"BigDecimal.ONE", decimal(1)},
        {"BigDecimal.TEN", decimal(10)},
    };
    for (const char *form : {"NFC", "NFD", "NFKC", "NFKD"})
      all.insert({rt::cat("Normalizer.Form.", form), {NormalizerForm, ir::string(form)}});
    for (const auto &[constant, locale] : {std::pair{"ENGLISH", "en"},
                                           {"ROOT", "en"},
                                           {"US", "en_US"},
                                           {"UK", "en_GB"},
                                           {"CANADA", "en_CA"},
                                           {"FRENCH", "fr"},
                                           {"FRANCE", "fr_FR"},
                                           {"GERMAN", "de"},
                                           {"GERMANY", "de_DE"},
                                           {"ITALIAN", "it"},
                                           {"ITALY", "it_IT"}})
      all.insert({rt::cat("Locale.", constant), {Locale, ir::string(locale)}});
    for (const auto &[constant, digits] :
         {std::pair{"UNLIMITED", 0}, {"DECIMAL32", 7}, {"DECIMAL64", 16}, {"DECIMAL128", 34}})
      all.insert({rt::cat("MathContext.", constant),
                  {MathContext, context(integer(digits), integer(static_cast<int64_t>(rt::Rounding::HalfEven)))}});
    int64_t number = 0;
    for (const char *mode : {"UP", "DOWN", "CEILING", "FLOOR", "HALF_UP", "HALF_DOWN", "HALF_EVEN", "UNNECESSARY"}) {
      all.insert({rt::cat("RoundingMode.", mode), {RoundingMode, integer(number)}});
      all.insert({rt::cat("BigDecimal.ROUND_", mode), {Int, integer(number++)}});
    }
    return all;
  }();
  const auto found = fields.find(rt::cat(owner, ".", name));
  if (found == fields.end())
    source.refuse(rt::cat("the Java member ", owner, ".", name, " is not supported", pluginAdvice));
  return found->second;
}

} // namespace ktrc::frontend::java
