// The functions that PDI adds to scripts. runtime/script/library/pdi.js.inc has them for the interpreter.
#include "frontend/script/builder.h"
#include "frontend/values/convert.h"
#include "frontend/values/dates.h"
#include "frontend/values/locale.h"
#include "frontend/values/numbers.h"
#include "runtime/base/strings.h"
#include "runtime/regex/regex.h"
#include "runtime/script/pdi_dates.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace ktrc::frontend::script {
namespace {

using ir::call;
using rt::cat;
using Text = std::string_view;
using Functions = std::map<Text, Text>;

Value orNan(ExprPtr number) { return Value::number(ir::coalesce(std::move(number), ir::number(NAN))); }

/// From a mask and maybe a language, if they are literals.
std::optional<Format> dateFormatOf(Arguments rest) {
  const auto isText = [](const Value &value) { return value.isLiteral(Value::String) && !value.expr->text.empty(); };
  if (rest.empty() || rest.size() > 2 || !std::ranges::all_of(rest, isText))
    return std::nullopt;
  const std::string language = rest.size() == 2 ? rt::asciiLower(rest[1].expr->text) : "";
  if (!language.empty() &&
      (language.size() != 2 || !std::ranges::all_of(language, [](unsigned char c) { return std::isalpha(c); })))
    return std::nullopt;
  return Format{.mask = rest[0].expr->text, .lenientDate = true, .locale = language};
}

std::optional<Format> numberFormatOf(const Step &step, Arguments rest) {
  std::optional<Format> format = rest.empty() ? Format{.mask = "#,##0.###"} : dateFormatOf(rest);
  // A Format has the run's currency.
  if (!format || (!format->locale.empty() && format->mask.contains("¤")))
    return std::nullopt;
  const NumberSymbols symbols = Locale::named(step, format->locale).numberSymbols();
  return Format{.mask = format->mask, .decimal = symbols.decimal, .grouping = symbols.grouping, .lenientNumber = true};
}

} // namespace

std::optional<Value> Builder::pdiFunction(Text name, Arguments arguments) {
  static const Functions ofAnyText = {{"initCap", "init_cap"},
                                      {"getDigitsOnly", "keep_digits"},
                                      {"removeDigits", "remove_digits"},
                                      {"escapeXml", "escape_xml"},
                                      {"escapeHtml", "escape_html"},
                                      {"escapeSQL", "escape_sql"},
                                      {"protectXMLCDATA", "wrap_in_cdata"}};
  const size_t count = arguments.size();
  if (name == "Alert")
    return Value::string("");
  if (count == 0)
    return std::nullopt;
  if (name == "getVariable" && count == 2 && arguments[0].isLiteral(Value::String)) {
    const ExprPtr value = call("value_of_variable", {ir::options({{"name", arguments[0].expr->text}})});
    return Value{Value::String, ir::coalesce(value, toString(arguments[1])), false, arguments[1].split};
  }
  if (ofAnyText.contains(name) && count == 1) {
    const ExprPtr edited = call(ofAnyText.at(name), {toString(arguments[0])});
    return Value{Value::String, arguments[0].split ? call("ecma_pair_halves", {edited}) : edited, false,
                 arguments[0].split};
  }

  // The others give a set value if an argument that they check is null, and otherwise undefined if one is undefined.
  std::vector<Value> values;
  for (const Value &argument : arguments)
    values.push_back(share(argument));
  const Arguments checked = Arguments(values).first(std::min(count, name == "substr"   ? 1
                                                                    : name == "decode" ? 2
                                                                                       : count));
  ExprPtr anyNull = ir::boolean(false), anyUndefined = anyNull;
  for (const Value &value : checked) {
    anyNull = choose(value.isUndefined(), anyNull, choose(value.isNullOrUndefined(), ir::boolean(true), anyNull));
    anyUndefined = choose(value.isUndefined(), ir::boolean(true), anyUndefined);
  }

  std::optional<Value> result;
  if (name == "decode" && count > 1) {
    result = count % 2 ? values[0] : values.back();
    for (size_t pair = (count - 1) / 2; pair > 0; --pair)
      result = share(select(share(equal(values[2 * pair - 1], values[0], true)), values[2 * pair], *result));
    if (std::ranges::any_of(values, &Value::isObject))
      return std::nullopt;
    if (std::ranges::any_of(checked, &Value::nullable))
      result = select(share(anyNull), Value::null(), *result);
  } else if (name == "isDate" && count == 1 && values[0].kind <= Value::Array) {
    result = select(share(anyNull), Value::null(), Value::boolean(ir::boolean(values[0].kind == Value::Date)));
  } else {
    result = pdiTypedFunction(name, values[0].asPrimitive(), Arguments(values).subspan(1));
  }
  if (!result)
    return std::nullopt;
  if (std::ranges::none_of(checked, &Value::mayBeUndefined))
    return share(*result);
  return select(share(choose(anyUndefined, negation(anyNull), ir::boolean(false))), Value(), share(*result));
}

std::optional<Value> Builder::pdiTypedFunction(Text name, Value first, Arguments rest) {
  const bool takesDate = isAmong(name, "date2str dateAdd dateDiff getDayNumber getNextWorkingDay isWorkingDay month "
                                       "quarter truncDate week year");
  if (first.isNullish())
    first = takesDate           ? fromDate(ir::null(Type::Date), true)
            : name == "num2str" ? Value{Value::Number, ir::null(Type::Number), true}
                                : Value{Value::String, ir::null(Type::String), true};
  if (takesDate ? first.kind != Value::Date : first.kind != Value::String && first.kind != Value::Number)
    return std::nullopt;
  return takesDate ? pdiDateFunction(name, first, rest) : pdiPlainFunction(name, first, rest);
}

std::optional<Value> Builder::pdiDateFunction(Text name, const Value &first, Arguments rest) {
  const ExprPtr date = toDate(first);
  const auto whole = [&](ExprPtr expr) { return orNan(call("integer_to_number", {std::move(expr)})); };
  const auto unit = [](Text text) { return ir::integer(static_cast<int64_t>(rt::script::dateUnitNamed(text))); };
  const auto added = [&](Text unitName, ExprPtr amount) {
    return fromDate(call("script_date_add", {date, unit(unitName), std::move(amount), timeZone()}), true);
  };
  const size_t count = rest.size() + 1;

  if (const auto format = name == "date2str" ? dateFormatOf(rest) : std::nullopt)
    return Value{Value::String, formatDate(step, date, *format), first.nullable};
  if (name == "week" && count == 1) {
    const rt::WeekRules rules = Locale::ofRun(step).weekRules();
    return whole(call("wall_week", {wallTime(date), ir::integer(rules.firstDay), ir::integer(rules.minimalDays)}));
  }
  if (count == 1 && (name == "year" || name == "quarter" || name == "month")) {
    const Value part = whole(call(cat("wall_", name), {wallTime(date)}));
    return name == "month" ? binary("-", part, Value::number(ir::number(1))) : part;
  }
  if (name == "dateDiff" && count == 3 && rest[0].kind == Value::Date && rest[1].isLiteral(Value::String)) {
    const ExprPtr difference = call("script_date_diff", {date, toDate(rest[0]), unit(rest[1].expr->text), timeZone()});
    const ExprPtr either = choose(first.isNullOrUndefined(), ir::boolean(true), rest[0].isNullOrUndefined());
    return whole(choose(either, ir::null(Type::Integer), difference));
  }
  if (name == "dateAdd" && count == 3 && rest[0].isLiteral(Value::String) && rest[1].kind == Value::Number)
    return select(rest[1].isNullOrUndefined(), Value::null(), added(rest[0].expr->text, rest[1].expr));
  if (name == "getNextWorkingDay" && count == 1)
    return added("wd", ir::number(1));
  if (name == "isWorkingDay" && count == 1)
    return Value{Value::Boolean, call("script_is_working_day", {date, timeZone()}), first.nullable};
  if (name == "getDayNumber" && count == 2 && rest[0].isLiteral(Value::String))
    return whole(call("script_day_number", {date, rest[0].expr, timeZone()}));
  if (const auto level = name == "truncDate" && count == 2 ? rest[0].literalWithin(0, 5) : std::nullopt)
    return fromDate(call("script_trunc_date", {date, ir::integer(*level), timeZone()}), first.nullable);
  return std::nullopt;
}

std::optional<Value> Builder::pdiPlainFunction(Text name, const Value &first, Arguments rest) {
  static const Functions ofNumber = {{"abs", "abs_number"}, {"floor", "floor_number"}, {"ceil", "ceiling_number"}};
  static const Functions removals = {
      {"ltrim", "/^[\\t-\\r ]+"}, {"rtrim", "/[\\t-\\r ]+$"}, {"removeCRLF", "g/[\\r\\n]"}};
  const auto result = [&](Value::Kind kind, ExprPtr expr) {
    return Value{kind, std::move(expr), first.nullable, first.split && kind == Value::String};
  };
  const ExprPtr text = rawText(first), wellFormed = first.split ? call("ecma_well_formed", {text}) : text;
  const size_t count = rest.size() + 1;

  if (const auto format = name == "str2date" ? dateFormatOf(rest) : std::nullopt)
    return fromDate(parseDate(step, wellFormed, Type::Date, *format), first.nullable);
  if (const auto format = name == "str2num" ? numberFormatOf(step, rest) : std::nullopt) {
    const ExprPtr digits = share(count == 1 ? call("ecma_trim", {wellFormed}) : wellFormed);
    const ExprPtr number = orNan(parseNumeric(step, digits, Type::Number, *format)).expr;
    if (count != 2)
      return Value::number(number);
    const ExprPtr saysNull = call("ecma_same_string", {digits, ir::string("null")});
    return Value{Value::Number, ir::ifElse(saysNull, ir::null(Type::Number), number), true};
  }
  if (const auto format = name == "num2str" ? numberFormatOf(step, rest) : std::nullopt) {
    const ExprPtr number = share(rawNumber(first));
    failIf(call("ecma_is_nan", {number}), join(join(Value::string("'"), first), Value::string("' is not a number")));
    return result(Value::String, formatNumeric(step, number, *format));
  }
  if (count == 1) {
    if (ofNumber.contains(name))
      return orNan(call(ofNumber.at(name), {rawNumber(first)}));
    if (name == "trunc")
      return result(Value::Number, call("floor_number", {rawNumber(first)}));
    if (name == "isNum")
      return result(Value::Boolean, ir::logicalNot(call("ecma_is_nan", {rawNumber(first)})));
    if (name == "isEmpty")
      return Value::boolean(call("same_text", {text, ir::string("")}));
    if (name == "upper" || name == "lower")
      return result(Value::String, call(cat(name, "_case"), {text}));
    if (name == "trim")
      return result(Value::String, trimmed(text, Trim::Both));
    if (removals.contains(name))
      return searchMethod(result(Value::String, text), "replace",
                          {{{Value::Pattern, ir::string(removals.at(name))}, Value::string("")}});
  }
  if (name == "substr" && (count == 2 || count == 3)) {
    const ExprPtr size = count == 3 ? toNumber(rest[1]) : ir::number(INFINITY);
    return Value{Value::String, call("ecma_strict_substr", {text, toNumber(rest[0]), size}), first.nullable, true};
  }
  if (name == "indexOf" && (count == 2 || count == 3) && rest[0].isPrimitive()) {
    const ExprPtr from = count == 3 ? call("ecma_round", {rawNumber(rest[1])}) : ir::number(0);
    return Value::number(ir::coalesce(call("ecma_index_of", {text, rawText(rest[0]), from}), ir::number(-1)));
  }
  if ((name == "lpad" || name == "rpad") && count == 3 && rest[0].isPrimitive() && !rest[0].split) {
    const ExprPtr whole = share(text),
                  padding = share(call("script_padding", {whole, rawText(rest[0]), rawNumber(rest[1])}));
    const ExprPtr padded = name == "lpad" ? ir::concat({padding, whole}) : ir::concat({whole, padding});
    return Value{Value::String, ir::ifElse(ir::isNull(padding), ir::null(Type::String), padded),
                 first.nullable || rest[0].nullable || rest[1].nullable, first.split};
  }
  if (name == "replace" && count >= 3 && count % 2 == 1 &&
      std::ranges::all_of(rest, [](const Value &value) { return value.isLiteral(Value::String); })) {
    ExprPtr replaced = wellFormed;
    for (size_t i = 0; i < rest.size(); i += 2) {
      const std::string &pattern = rest[i].expr->text;
      rt::Regex::cached(pattern);
      replaced = call("regex_replace_groups", {replaced, rest[i + 1].expr, ir::options({{"pattern", pattern}})});
    }
    return Value{Value::String, replaced, first.nullable};
  }
  return std::nullopt;
}

} // namespace ktrc::frontend::script
