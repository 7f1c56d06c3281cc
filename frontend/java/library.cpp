// The part of Java's class library that expressions can use.
#include "frontend/java/java.h"
#include "frontend/steps/strings/text_steps.h"
#include "frontend/values/dates.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <span>

namespace ktrc::frontend::java {
namespace {

using enum Kind;
using ir::call;
using ir::integer;

/// A call whose overload has been chosen. The receiver, if any, is the first argument.
struct Invocation {
  const SourceText &source;
  const Values &values;
  /// Converted to the types of the parameters.
  std::vector<ExprPtr> arguments;

  const ExprPtr &operator[](size_t index) const { return arguments[index]; }
  ExprPtr text(size_t index) const { return textOf(source, values[index]); }
  const std::string &constant(size_t index, std::string_view what) const {
    if (values[index].expr->kind != ir::Expr::Constant)
      source.notSupported(rt::cat(what, " that is not a literal"));
    return values[index].expr->text;
  }
  ExprPtr pattern(size_t index) const {
    return ir::options(patternSettings(source.where, constant(index, "a regular expression"), 0, false));
  }
  Format mask() const { return {.mask = constant(0, "a mask"), .lenientDate = true}; }
  void requireUtf8(size_t index) const {
    if (const std::string &name = constant(index, "an encoding"); !sameName(name, "UTF-8") && !sameName(name, "UTF8"))
      source.notSupported(rt::cat("a URL in the encoding ", name));
  }
};
using In = const Invocation &;

struct Method {
  /// "length" for a method of the first parameter, or "Math.abs" for a static one.
  std::string_view name;
  std::vector<Kind> parameters;
  Kind result;
  /// A scalar function of the arguments, or else code that lowers the call.
  struct Body {
    Body(const char *function) : function(function) {}
    template <std::invocable<In> Lower>
    Body(Lower lower) : lower(lower) {}
    const char *function = nullptr;
    ExprPtr (*lower)(In) = nullptr;
  } body;
  bool boxed = false;
};

constexpr auto itself = [](In in) { return in[0]; };
constexpr auto firstAsText = [](In in) { return in.text(0); };
constexpr auto joined = [](In in) { return ir::concat({in[0], in.text(1)}); };
constexpr auto compared = [](In in) {
  return order(in.source, in[0]->type == Type::Date ? Date : in.values[0].kind, in[0], in[1]);
};

template <bool Larger>
constexpr auto extreme = [](In in) {
  return ir::with(in[0], [&](const ExprPtr &a) {
    return ir::with(in[1], [&](const ExprPtr &b) {
      const ExprPtr difference = order(in.source, a->type == Type::Integer ? Long : BigDecimal, a, b);
      return ir::ifElse(call(Larger ? "is_less" : "is_greater", {difference}), b, a);
    });
  });
};

template <Kind Of>
constexpr auto magnitude = [](In in) {
  return ir::with(in[0], [&](const ExprPtr &value) {
    return ir::ifElse(call("is_less", {value}), unary(in.source, '-', {Of, value}).expr, value);
  });
};

constexpr auto parsedInt = [](In in) {
  return ir::with(call("parse_java_integer", {in[0]}), [&](const ExprPtr &value) {
    const ExprPtr fits = equals(in.source, Long, value, as(Int, {Long, value}));
    return required(ir::ifElse(fits, value, ir::null(Type::Integer)), "the number is too large for an int");
  });
};
constexpr auto parsedDouble = [](In in) { return call("parse_java_number", {in[0]}); };
constexpr auto parsedBoolean = [](In in) {
  return call("is_equal", {call("compare_ignoring_case", {in.text(0), ir::string("true")})});
};

/// The text that a regular expression matches, if it can match only that.
std::optional<std::string> plainText(std::string_view pattern) {
  std::string text;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const bool escaped = pattern[i] == '\\' && i + 1 < pattern.size();
    const char c = pattern[i += escaped];
    if (escaped ? SourceText::isNamePart(c) : std::string_view("\\.$|()[{^?*+").find(c) != std::string_view::npos)
      return std::nullopt;
    text += c;
  }
  return text.empty() ? std::nullopt : std::optional(text);
}

std::vector<Method> stringMethods() {
  constexpr auto indexOf = [](In in) {
    return call("string_index_of", {in[0], in.values[1].kind == Char ? in.text(1) : in[1], integer(0)});
  };
  return {
      {"length", {String}, Int, "text_length"},
      {"isEmpty", {String}, Boolean, [](In in) { return call("same_text", {in[0], ir::string("")}); }},
      {"trim", {String}, String, "string_trim"},
      {"toUpperCase", {String}, String, "upper_case"},
      {"toLowerCase", {String}, String, "lower_case"},
      {"charAt", {String, Int}, Char, "string_char_at"},
      {"substring", {String, Int, Int}, String, "string_substring"},
      {"substring",
       {String, Int},
       String,
       [](In in) {
         return ir::with(in[0], [&](const ExprPtr &text) {
           return call("string_substring", {text, in[1], call("text_length", {text})});
         });
       }},
      {"concat", {String, String}, String, [](In in) { return ir::concat(in.arguments); }},
      {"contains", {String, String}, Boolean, "contains"},
      {"startsWith", {String, String}, Boolean, "starts_with"},
      {"endsWith", {String, String}, Boolean, "ends_with"},
      {"indexOf", {String, String}, Int, indexOf},
      {"indexOf", {String, Char}, Int, indexOf},
      {"indexOf", {String, String, Int}, Int, "string_index_of"},
      {"indexOf", {String, Char, Int}, Int, [](In in) { return call("string_index_of", {in[0], in.text(1), in[2]}); }},
      {"lastIndexOf", {String, String}, Int, "string_last_index_of"},
      {"lastIndexOf", {String, Char}, Int, [](In in) { return call("string_last_index_of", {in[0], in.text(1)}); }},
      {"replace", {String, String, String}, String, "string_replace"},
      {"replace",
       {String, Char, Char},
       String,
       [](In in) { return call("string_replace", {in[0], in.text(1), in.text(2)}); }},
      {"replaceAll",
       {String, String, String},
       String,
       [](In in) { return call("regex_replace_groups", {in[0], in[2], in.pattern(1)}); }},
      {"matches",
       {String, String},
       Boolean,
       [](In in) {
         return in[1]->isConstant() ? call("regex_matches", {in[0], in.pattern(1)})
                                    : call("regex_matches_dynamic", in.arguments);
       }},
      {"split",
       {String, String},
       Strings,
       [](In in) {
         const std::optional<std::string> delimiter = plainText(in.constant(1, "a delimiter"));
         if (!delimiter)
           in.source.notSupported("String.split at anything but fixed text");
         return call("string_split", {in[0], ir::string(*delimiter)});
       }},
      {"equalsIgnoreCase",
       {String, Object},
       Boolean,
       [](In in) {
         return ir::coalesce(call("is_equal", {call("compare_ignoring_case", in.arguments)}), ir::boolean(false));
       }},
      {"compareTo", {String, String}, Int, compared},
      {"compareToIgnoreCase",
       {String, String},
       Int,
       [](In in) { return call("string_compare", {call("folded_case", {in[0]}), call("folded_case", {in[1]})}); }},
      {"hashCode", {String}, Int, "string_hash"},
      {"String.new", {String}, String, itself},
      {"String.valueOf", {Object}, String, firstAsText},
      {"StringBuilder.new", {}, StringBuilder, [](In) { return ir::string(""); }},
      {"StringBuilder.new", {String}, StringBuilder, itself},
      {"append", {StringBuilder, Object}, StringBuilder, joined},
      {"length", {StringBuilder}, Int, "text_length"},
      {"URLEncoder.encode",
       {String, String},
       String,
       [](In in) {
         in.requireUtf8(1);
         return call("form_encode", {in[0]});
       }},
      {"URLDecoder.decode",
       {String, String},
       String,
       [](In in) {
         in.requireUtf8(1);
         return call("decode_text", {call("form_decode", {in[0]}), ir::options({{"encoding", "UTF-8"}})});
       }},
  };
}

std::vector<Method> numberMethods() {
  return {
      {"Math.abs", {Int}, Int, magnitude<Int>},
      {"Math.abs", {Long}, Long, magnitude<Long>},
      {"Math.abs", {Float}, Float, "abs_number"},
      {"Math.abs", {Double}, Double, "abs_number"},
      {"Math.max", {Int, Int}, Int, extreme<true>},
      {"Math.max", {Long, Long}, Long, extreme<true>},
      {"Math.max", {Float, Float}, Float, "double_max"},
      {"Math.max", {Double, Double}, Double, "double_max"},
      {"Math.min", {Int, Int}, Int, extreme<false>},
      {"Math.min", {Long, Long}, Long, extreme<false>},
      {"Math.min", {Float, Float}, Float, "double_min"},
      {"Math.min", {Double, Double}, Double, "double_min"},
      {"Math.round", {Float}, Int, [](In in) { return as(Int, {Double, call("double_round", {in[0]})}); }},
      {"Math.round", {Double}, Long, [](In in) { return as(Long, {Double, call("double_round", {in[0]})}); }},
      {"Math.floor", {Double}, Double, "floor_number"},
      {"Math.ceil", {Double}, Double, "ceiling_number"},
      {"Math.rint", {Double}, Double, "double_rint"},
      {"Math.signum", {Double}, Double, "double_signum"},
      {"Math.sqrt", {Double}, Double, "square_root"},
      {"Math.pow", {Double, Double}, Double, "double_pow"},
      {"Math.exp", {Double}, Double, "double_exp"},
      {"Math.log", {Double}, Double, "double_log"},
      {"Math.log10", {Double}, Double, "double_log10"},
      {"Math.sin", {Double}, Double, "double_sin"},
      {"Math.cos", {Double}, Double, "double_cos"},
      {"Math.tan", {Double}, Double, "double_tan"},
      {"Math.asin", {Double}, Double, "double_asin"},
      {"Math.acos", {Double}, Double, "double_acos"},
      {"Math.atan", {Double}, Double, "double_atan"},
      {"Math.atan2", {Double, Double}, Double, "double_atan2"},
      {"Math.random", {}, Double, "random_number"},

      {"Boolean.valueOf", {Boolean}, Boolean, itself, true},
      {"Boolean.valueOf", {Object}, Boolean, parsedBoolean, true},
      {"Boolean.parseBoolean", {Object}, Boolean, parsedBoolean},
      {"Boolean.toString", {Boolean}, String, firstAsText},
      {"Integer.valueOf", {Int}, Int, itself, true},
      {"Integer.valueOf", {String}, Int, parsedInt, true},
      {"Integer.parseInt", {String}, Int, parsedInt},
      {"Integer.toString", {Int}, String, [](In in) { return textOf(in.source, {Int, in[0]}); }},
      {"Long.valueOf", {Long}, Long, itself, true},
      {"Long.valueOf", {String}, Long, "parse_java_integer", true},
      {"Long.parseLong", {String}, Long, "parse_java_integer"},
      {"Long.toString", {Long}, String, [](In in) { return textOf(in.source, {Long, in[0]}); }},
      {"Double.valueOf", {Double}, Double, itself, true},
      {"Double.valueOf", {String}, Double, parsedDouble, true},
      {"Double.parseDouble", {String}, Double, parsedDouble},
      {"Double.toString", {Double}, String, "java_text_of_number"},
      {"Double.isNaN",
       {Double},
       Boolean,
       [](In in) { return ir::logicalNot(call("double_at_most", {in[0], ir::number(INFINITY)})); }},
      {"Double.isInfinite",
       {Double},
       Boolean,
       [](In in) { return call("double_equal", {call("abs_number", {in[0]}), ir::number(INFINITY)}); }},
      {"booleanValue", {Boolean}, Boolean, itself},
      {"compareTo", {Boolean, Boolean}, Int, compared},
      {"compareTo", {Int, Int}, Int, compared},
      {"compareTo", {Long, Long}, Int, compared},
      {"compareTo", {Double, Double}, Int, compared},
      {"DecimalFormat.new", {String}, DecimalFormat, itself},
      {"format", {DecimalFormat, Long}, String, [](In in) { return formatNumeric(in.source.step, in[1], in.mask()); }},
      {"format",
       {DecimalFormat, Double},
       String,
       [](In in) { return formatNumeric(in.source.step, in[1], in.mask()); }},
      {"format",
       {DecimalFormat, BigDecimal},
       String,
       [](In in) { return formatNumeric(in.source.step, in[1], in.mask()); }},
  };
}

std::vector<Method> decimalMethods() {
  constexpr Kind Big = BigDecimal;
  constexpr auto divideKeepingScale = [](In in) {
    return call("decimal_divide_to_scale", {in[0], in[1], call("decimal_scale", {in[0]}), in[2]});
  };
  return {
      {"BigDecimal.new", {String}, Big, "parse_java_big_number"},
      {"BigDecimal.new", {Long}, Big, "integer_to_big_number"},
      {"BigDecimal.new", {Double}, Big, "decimal_of_double"},
      {"BigDecimal.valueOf", {Long}, Big, "integer_to_big_number"},
      {"BigDecimal.valueOf", {Double}, Big, "number_to_big_number"},
      {"add", {Big, Big}, Big, "add_big_number"},
      {"subtract", {Big, Big}, Big, "subtract_big_number"},
      {"multiply", {Big, Big}, Big, "multiply_big_number"},
      {"remainder", {Big, Big}, Big, "remainder_big_number"},
      {"divide", {Big, Big}, Big, "decimal_divide"},
      {"divide", {Big, Big, Int}, Big, divideKeepingScale},
      {"divide", {Big, Big, RoundingMode}, Big, divideKeepingScale},
      {"divide", {Big, Big, Int, Int}, Big, "decimal_divide_to_scale"},
      {"divide", {Big, Big, Int, RoundingMode}, Big, "decimal_divide_to_scale"},
      {"setScale", {Big, Int, Int}, Big, "set_scale"},
      {"setScale", {Big, Int, RoundingMode}, Big, "set_scale"},
      {"setScale",
       {Big, Int},
       Big,
       [](In in) {
         return call("set_scale", {in[0], in[1], staticField(in.source, "RoundingMode", "UNNECESSARY").expr});
       }},
      {"negate", {Big}, Big, "negate_big_number"},
      {"abs", {Big}, Big, "abs_big_number"},
      {"max", {Big, Big}, Big, extreme<true>},
      {"min", {Big, Big}, Big, extreme<false>},
      {"stripTrailingZeros", {Big}, Big, "decimal_stripped"},
      {"scale", {Big}, Int, "decimal_scale"},
      {"precision", {Big}, Int, "decimal_precision"},
      {"signum",
       {Big},
       Int,
       [](In in) { return order(in.source, Big, in[0], staticField(in.source, "BigDecimal", "ZERO").expr); }},
      {"compareTo", {Big, Big}, Int, compared},
      {"toPlainString", {Big}, String, "decimal_plain_text"},
      {"doubleValue", {Big}, Double, "big_number_to_number"},
      {"longValue", {Big}, Long, "big_number_to_integer"},
      {"intValue", {Big}, Int, [](In in) { return as(Int, {Long, call("big_number_to_integer", {in[0]})}); }},
  };
}

ExprPtr datePart(In in, std::string_view function, int64_t origin = 0) {
  return call("wrapping_subtract", {call(function, {wallTime(in[0])}), integer(origin)});
}

std::vector<Method> dateMethods() {
  return {
      {"Date.new", {}, Date, "now"},
      {"Date.new", {Long}, Date, "integer_to_date"},
      {"Timestamp.new", {Long}, Timestamp, [](In in) { return call("integer_to_timestamp", {in[0], integer(1000)}); }},
      {"System.currentTimeMillis", {}, Long, [](In) { return call("date_to_integer", {call("now", {})}); }},
      {"getTime", {Date}, Long, "date_to_integer"},
      {"getYear", {Date}, Int, [](In in) { return datePart(in, "wall_year", 1900); }},
      {"getMonth", {Date}, Int, [](In in) { return datePart(in, "wall_month", 1); }},
      {"getDate", {Date}, Int, [](In in) { return datePart(in, "wall_day_of_month"); }},
      {"getDay", {Date}, Int, [](In in) { return datePart(in, "wall_day_of_week", 1); }},
      {"getHours", {Date}, Int, [](In in) { return datePart(in, "wall_hour"); }},
      {"getMinutes", {Date}, Int, [](In in) { return datePart(in, "wall_minute"); }},
      {"getSeconds", {Date}, Int, [](In in) { return datePart(in, "wall_second"); }},
      {"compareTo", {Timestamp, Timestamp}, Int, compared},
      {"before", {Timestamp, Timestamp}, Boolean, [](In in) { return call("is_less", {compared(in)}); }},
      {"after", {Timestamp, Timestamp}, Boolean, [](In in) { return call("is_greater", {compared(in)}); }},
      {"compareTo", {Date, Date}, Int, compared},
      {"before", {Date, Date}, Boolean, [](In in) { return call("is_less", {compared(in)}); }},
      {"after", {Date, Date}, Boolean, [](In in) { return call("is_greater", {compared(in)}); }},
      {"SimpleDateFormat.new", {String}, SimpleDateFormat, itself},
      {"format", {SimpleDateFormat, Date}, String, [](In in) { return formatDate(in.source.step, in[1], in.mask()); }},
      {"parse",
       {SimpleDateFormat, String},
       Date,
       [](In in) { return parseDate(in.source.step, in[1], Type::Date, in.mask()); }},
  };
}

/// The first overload that takes the values. Narrower ones are listed first.
std::optional<Value> invoke(const SourceText &source, std::string_view name, const Values &values) {
  static const std::vector<Method> groups[] = {stringMethods(), numberMethods(), decimalMethods(), dateMethods()};
  for (const std::vector<Method> &group : groups)
    for (const Method &method : group) {
      if (method.name != name || !std::ranges::equal(method.parameters, values, accepts))
        continue;
      Invocation in{source, values};
      for (size_t i = 0; i < values.size(); ++i)
        in.arguments.push_back(method.parameters[i] == Object ? values[i].expr : as(method.parameters[i], values[i]));
      const Method::Body &body = method.body;
      return Value{method.result, body.function ? call(body.function, in.arguments) : body.lower(in), method.boxed};
    }
  return std::nullopt;
}

[[noreturn]] void refuse(const SourceText &source, std::string_view name, std::span<const Value> arguments) {
  std::vector<std::string> types;
  for (const Value &argument : arguments)
    types.push_back(argument.typeName());
  source.notSupported(rt::cat("the Java call ", name, "(", rt::join(types, ", "), ")"));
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
  arguments.insert(arguments.begin(), receiver);
  if (std::optional<Value> result = invoke(source, name, arguments))
    return *result;
  refuse(source, rt::cat(receiver.typeName(), ".", name), std::span(arguments).subspan(1));
}

Value callStatic(const SourceText &source, std::string_view owner, std::string_view name, const Values &arguments) {
  if (owner == "String" && name == "format" && !arguments.empty() && arguments[0].kind == String) {
    const bool isArray = arguments.size() == 2 && arguments[1].kind == Objects;
    return {String, format(source, Invocation{source, arguments}.constant(0, "a format"),
                           isArray ? arguments[1].items : Values(arguments.begin() + 1, arguments.end()))};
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
    int64_t number = 0;
    for (const char *mode : {"UP", "DOWN", "CEILING", "FLOOR", "HALF_UP", "HALF_DOWN", "HALF_EVEN", "UNNECESSARY"}) {
      all.insert({rt::cat("RoundingMode.", mode), {RoundingMode, integer(number)}});
      all.insert({rt::cat("BigDecimal.ROUND_", mode), {Int, integer(number++)}});
    }
    return all;
  }();
  const auto found = fields.find(rt::cat(owner, ".", name));
  if (found == fields.end())
    source.notSupported(rt::cat("the Java member ", owner, ".", name));
  return found->second;
}

} // namespace ktrc::frontend::java
