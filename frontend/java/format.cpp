// String.format, with a pattern that is known when compiling.
#include "frontend/java/java.h"
#include "frontend/values/locale.h"
#include "runtime/functions/java_format.h"

namespace ktrc::frontend::java {

static ExprPtr converted(const SourceText &source, const rt::JavaConversion &conversion, Value value,
                         const NumberSymbols &symbols) {
  if (value.kind == Kind::Float && (conversion.letter | 0x20) != 's')
    value.kind = Kind::Double;
  const std::string className = Value{.kind = value.kind, .boxed = true}.typeName();
  if (!conversion.suits(className))
    source.notSupported(rt::cat("the format ", rt::quote(conversion.source), " for ", value.typeName()));
  return ir::with(value.expr, [&](const ExprPtr &known) {
    value.expr = known;
    return ir::call("java_format", {ir::string(conversion.source),
                                    ir::ifElse(ir::isNull(known), ir::string("null"), ir::string(className)),
                                    textOf(source, value), ir::string(symbols.decimal), ir::string(symbols.grouping)});
  });
}

ExprPtr format(const SourceText &source, std::string_view locale, std::string_view pattern, const Values &arguments) {
  const NumberSymbols symbols = Locale::named(source.step, locale).numberSymbols();
  SourceText text(source.step, source.where, pattern);
  std::vector<ExprPtr> pieces;
  for (size_t taken = 0; pieces.push_back(ir::string(text.take(text.rest.find('%')))), !text.rest.empty();) {
    const rt::JavaConversion conversion = rt::JavaConversion::take(text.rest);
    if (conversion.source == "%%" || conversion.source == "%n") {
      pieces.push_back(ir::string(conversion.letter == '%' ? "%" : "\n"));
      continue;
    }
    const size_t position = conversion.argument > 0 ? conversion.argument : ++taken;
    if (position > arguments.size())
      source.where.fail(rt::cat("the format ", rt::quote(pattern), " has too few arguments"));
    pieces.push_back(converted(source, conversion, arguments[position - 1], symbols));
  }
  return ir::concat(std::move(pieces));
}

} // namespace ktrc::frontend::java
