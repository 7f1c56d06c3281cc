// Math, the boxed types, BigDecimal and DecimalFormat.
#include "frontend/java/method.h"
#include "frontend/values/numbers.h"

#include <cmath>
#include <numbers>

namespace ktrc::frontend::java {
namespace {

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

/// A remainder with the sign of the divisor.
constexpr auto floorModulo = [](In in) {
  return ir::with(in[1], [&](const ExprPtr &divisor) {
    return ir::with(call("remainder_integer", {in[0], divisor}), [&](const ExprPtr &rest) {
      const ExprPtr signsDiffer =
          ir::logicalAnd(call("integer_to_boolean", {rest}), call("is_less", {call("long_xor", {rest, divisor})}));
      return ir::ifElse(signsDiffer, call("wrapping_add", {rest, divisor}), rest);
    });
  });
};

template <Kind Of>
constexpr auto parsedWhole = [](In in) {
  return ir::with(call(in.arguments.size() > 1 ? "long_of_text" : "parse_java_integer", in.arguments),
                  [&](const ExprPtr &value) {
                    const ExprPtr fits = equals(in.source, Long, value, as(Of, {Long, value}));
                    return required(ir::ifElse(fits, value, ir::null(Type::Integer)),
                                    rt::cat("the number is too large for the type ", Value{Of}.typeName()));
                  });
};
constexpr auto parsedInt = parsedWhole<Int>;
template <int Radix, int Bits>
constexpr auto unsignedText = [](In in) { return call("long_to_text", {in[0], integer(Radix), integer(Bits)}); };
constexpr auto textInRadix = [](In in) { return call("long_to_text", {in[0], in[1], integer(0)}); };
template <Kind Of>
constexpr auto comparedAs = [](In in) { return order(in.source, Of, in[0], in[1]); };
constexpr auto signOf = [](In in) { return order(in.source, Long, in[0], integer(0)); };
constexpr auto parsedDouble = [](In in) { return call("parse_java_number", {in[0]}); };
constexpr auto parsedFloat = [](In in) { return as(Float, {Double, parsedDouble(in)}); };
constexpr auto parsedBoolean = [](In in) {
  return call("is_equal", {call("compare_ignoring_case", {in.text(0), ir::string("true")})});
};

/// Calls the function with the precision and the mode of the last argument, which is a MathContext.
ExprPtr inContext(In in, std::string_view function, std::vector<ExprPtr> operands) {
  return ir::with(in.arguments.back(), [&](const ExprPtr &both) {
    operands.insert(operands.end(),
                    {call("long_shift_right", {both, integer(3)}), call("long_and", {both, integer(7)})});
    return call(function, operands);
  });
}

ExprPtr rounded(In in, std::string_view function) {
  return inContext(in, "decimal_round", {call(function, {in.arguments.begin(), in.arguments.end() - 1})});
}

} // namespace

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
      {"Math.floorMod", {Int, Int}, Int, floorModulo},
      {"Math.floorMod", {Long, Long}, Long, floorModulo},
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
      {"Math.sinh", {Double}, Double, "double_sinh"},
      {"Math.cosh", {Double}, Double, "double_cosh"},
      {"Math.tanh", {Double}, Double, "double_tanh"},
      {"Math.cbrt", {Double}, Double, "double_cbrt"},
      {"Math.hypot", {Double, Double}, Double, "double_hypot"},
      {"Math.toRadians",
       {Double},
       Double,
       [](In in) {
         return call("multiply_number",
                     {call("divide_number", {in[0], ir::number(180)}), ir::number(std::numbers::pi)});
       }},
      {"Math.toDegrees",
       {Double},
       Double,
       [](In in) {
         return call("divide_number",
                     {call("multiply_number", {in[0], ir::number(180)}), ir::number(std::numbers::pi)});
       }},
      {"Math.random", {}, Double, "random_number"},

      {"Boolean.valueOf", {Boolean}, Boolean, itself, true},
      {"Boolean.valueOf", {Object}, Boolean, parsedBoolean, true},
      {"Boolean.parseBoolean", {Object}, Boolean, parsedBoolean},
      {"Boolean.toString", {Boolean}, String, firstAsText},
      {"Integer.valueOf", {Int}, Int, itself, true},
      {"Integer.valueOf", {String}, Int, parsedInt, true},
      {"Integer.parseInt", {String}, Int, parsedInt},
      {"Integer.toString", {Int}, String, [](In in) { return textOf(in.source, {Int, in[0]}); }},
      {"Integer.parseInt", {String, Int}, Int, parsedInt},
      {"Integer.valueOf", {String, Int}, Int, parsedInt, true},
      {"Integer.toString", {Int, Int}, String, textInRadix},
      {"Integer.toHexString", {Int}, String, unsignedText<16, 32>},
      {"Integer.toOctalString", {Int}, String, unsignedText<8, 32>},
      {"Integer.toBinaryString", {Int}, String, unsignedText<2, 32>},
      {"Integer.compare", {Int, Int}, Int, comparedAs<Int>},
      {"Integer.signum", {Int}, Int, signOf},
      {"Integer.max", {Int, Int}, Int, extreme<true>},
      {"Integer.min", {Int, Int}, Int, extreme<false>},
      {"Short.valueOf", {Short}, Short, itself, true},
      {"Short.valueOf", {String}, Short, parsedWhole<Short>, true},
      {"Short.parseShort", {String}, Short, parsedWhole<Short>},
      {"Byte.valueOf", {Byte}, Byte, itself, true},
      {"Byte.valueOf", {String}, Byte, parsedWhole<Byte>, true},
      {"Byte.parseByte", {String}, Byte, parsedWhole<Byte>},
      {"Long.parseLong", {String, Int}, Long, "long_of_text"},
      {"Long.valueOf", {String, Int}, Long, "long_of_text", true},
      {"Long.toString", {Long, Int}, String, textInRadix},
      {"Long.toHexString", {Long}, String, unsignedText<16, 64>},
      {"Long.toOctalString", {Long}, String, unsignedText<8, 64>},
      {"Long.toBinaryString", {Long}, String, unsignedText<2, 64>},
      {"Long.compare", {Long, Long}, Int, comparedAs<Long>},
      {"Long.signum", {Long}, Int, signOf},
      {"Long.max", {Long, Long}, Long, extreme<true>},
      {"Long.min", {Long, Long}, Long, extreme<false>},
      {"Double.compare", {Double, Double}, Int, comparedAs<Double>},
      {"Long.valueOf", {Long}, Long, itself, true},
      {"Long.valueOf", {String}, Long, "parse_java_integer", true},
      {"Long.parseLong", {String}, Long, "parse_java_integer"},
      {"Long.toString", {Long}, String, [](In in) { return textOf(in.source, {Long, in[0]}); }},
      {"Float.valueOf", {Double}, Float, [](In in) { return as(Float, {Double, in[0]}); }, true},
      {"Float.valueOf", {String}, Float, parsedFloat, true},
      {"Float.parseFloat", {String}, Float, parsedFloat},
      {"Float.toString", {Float}, String, [](In in) { return textOf(in.source, {Float, in[0]}); }},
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
      {"Locale.new", {String}, Locale, [](In in) { return ir::string(in.constant(0, "a locale")); }},
      {"Locale.new",
       {String, String},
       Locale,
       [](In in) { return ir::string(rt::cat(in.constant(0, "a locale"), "_", in.constant(1, "a locale"))); }},
      {"Locale.getDefault", {}, Locale, [](In) { return ir::string(""); }},
      {"DecimalFormatSymbols.new", {Locale}, DecimalFormatSymbols, [](In in) { return in.values[0].expr; }},
      {"DecimalFormat.new", {}, DecimalFormat, [](In) { return ir::string("#,##0.###"); }},
      {"DecimalFormat.new", {String}, DecimalFormat, itself},
      {"DecimalFormat.new", {String, DecimalFormatSymbols}, DecimalFormat, itself},
      {"parse",
       {DecimalFormat, String},
       Number,
       [](In in) { return parseNumeric(in.source.step, in[1], Type::BigNumber, in.mask()); }},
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

ExprPtr context(const ExprPtr &precision, const ExprPtr &mode) {
  return call("long_or", {call("long_shift_left", {precision, integer(3)}), mode});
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
      {"BigDecimal.valueOf",
       {Long, Int},
       Big,
       [](In in) {
         return call("decimal_times_power_of_ten",
                     {call("integer_to_big_number", {in[0]}), call("wrapping_subtract", {integer(0), in[1]})});
       }},
      {"BigDecimal.new", {String, MathContext}, Big, [](In in) { return rounded(in, "parse_java_big_number"); }},
      {"BigDecimal.new", {Long, MathContext}, Big, [](In in) { return rounded(in, "integer_to_big_number"); }},
      {"BigDecimal.new", {Double, MathContext}, Big, [](In in) { return rounded(in, "decimal_of_double"); }},
      {"MathContext.new", {Int, RoundingMode}, MathContext, [](In in) { return context(in[0], in[1]); }},
      {"MathContext.new",
       {Int},
       MathContext,
       [](In in) { return context(in[0], staticField(in.source, "RoundingMode", "HALF_UP").expr); }},
      {"round", {Big, MathContext}, Big, [](In in) { return inContext(in, "decimal_round", {in[0]}); }},
      {"add", {Big, Big, MathContext}, Big, [](In in) { return rounded(in, "add_big_number"); }},
      {"subtract", {Big, Big, MathContext}, Big, [](In in) { return rounded(in, "subtract_big_number"); }},
      {"multiply", {Big, Big, MathContext}, Big, [](In in) { return rounded(in, "multiply_big_number"); }},
      {"divide",
       {Big, Big, MathContext},
       Big,
       [](In in) { return inContext(in, "decimal_divide_to_precision", {in[0], in[1]}); }},
      {"pow", {Big, Int}, Big, "decimal_power"},
      {"scaleByPowerOfTen", {Big, Int}, Big, "decimal_times_power_of_ten"},
      {"movePointRight", {Big, Int}, Big, "decimal_move_point"},
      {"movePointLeft",
       {Big, Int},
       Big,
       [](In in) { return call("decimal_move_point", {in[0], call("wrapping_subtract", {integer(0), in[1]})}); }},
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
      {"floatValue", {Big}, Float, [](In in) { return as(Float, {Double, call("big_number_to_number", {in[0]})}); }},
      {"longValue", {Big}, Long, "big_number_to_integer"},
      {"intValue", {Big}, Int, [](In in) { return as(Int, {Long, call("big_number_to_integer", {in[0]})}); }},
  };
}

} // namespace ktrc::frontend::java
