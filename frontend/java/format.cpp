// String.format, with a pattern that is known when compiling.
#include "frontend/java/java.h"
#include "frontend/values/numbers.h"

namespace ktrc::frontend::java {

using enum Kind;

/// Unlike a mask, this rounds a half up. A negative value keeps its sign even if it rounds to zero.
static ExprPtr fixedPoint(const SourceText &source, const Value &value, std::string mask, int64_t decimals) {
  if (decimals > 0)
    mask += "." + std::string(decimals, '0');
  const bool isDouble = value.kind == Double;
  const ExprPtr zero = isDouble ? ir::number(0) : staticField(source, "BigDecimal", "ZERO").expr;
  const ExprPtr halfUp = staticField(source, "RoundingMode", "HALF_UP").expr;
  return ir::with(value.expr, [&](const ExprPtr &number) {
    const ExprPtr size = ir::call(isDouble ? "abs_number" : "abs_big_number", {number});
    const ExprPtr rounded = ir::call(isDouble ? "round_number" : "set_scale", {size, ir::integer(decimals), halfUp});
    const ExprPtr isNegative = ir::call("is_less", {order(source, value.kind, number, zero)});
    ExprPtr text = ir::concat(
        {ir::ifElse(isNegative, ir::string("-"), ir::string("")), formatNumeric(source.step, rounded, {.mask = mask})});
    if (isDouble)
      text = ir::ifElse(ir::call("double_at_most", {size, staticField(source, "Double", "MAX_VALUE").expr}), text,
                        ir::call("java_text_of_number", {number}));
    return ir::ifElse(ir::isNull(number), ir::null(Type::String), text);
  });
}

ExprPtr format(const SourceText &source, std::string_view pattern, const Values &arguments) {
  SourceText text(source.step, source.where, pattern);
  std::vector<ExprPtr> pieces;
  for (size_t next = 0; pieces.push_back(ir::string(text.take(text.rest.find('%')))), text.accept("%");) {
    const std::string_view flags = text.takeWhile([](char c) { return c == '-' || c == '0' || c == ','; });
    const int64_t width = rt::toInteger(text.takeWhile(SourceText::isDigit)).value_or(0);
    const bool hasPrecision = text.rest.starts_with('.') && text.accept(".");
    const int64_t decimals = hasPrecision ? rt::toInteger(text.takeWhile(SourceText::isDigit)).value_or(-1) : 6;
    const std::string_view letter = text.take(1);
    if (letter == "%" || letter == "n") {
      pieces.push_back(ir::string(letter == "%" ? "%" : "\n"));
      continue;
    }
    if (next == arguments.size())
      source.where.fail(rt::cat("the format ", rt::quote(pattern), " has too few arguments"));
    const Value &value = arguments[next++];
    const std::string whole = flags.find(',') == std::string_view::npos ? "0" : "#,##0";
    ExprPtr piece;
    if (letter == "s" && !hasPrecision) {
      piece = textOf(source, value);
    } else if (letter == "d" && value.isIntegral() && !hasPrecision) {
      piece = formatNumeric(source.step, value.expr, {.mask = whole});
    } else if (letter == "f" && (value.kind == Double || value.kind == BigDecimal) && decimals >= 0 && decimals < 100) {
      piece = fixedPoint(source, value, whole, decimals);
      // A null is text, which the precision cuts.
      piece = ir::coalesce(piece, ir::string(std::string_view("null").substr(0, hasPrecision ? decimals : 4)));
    } else {
      source.notSupported(rt::cat("the format ", rt::quote(pattern), " for ", value.typeName()));
    }
    pieces.push_back(
        ir::call("string_justify", {ir::coalesce(piece, ir::string("null")), ir::integer(width), ir::string(flags)}));
  }
  return ir::concat(std::move(pieces));
}

} // namespace ktrc::frontend::java
