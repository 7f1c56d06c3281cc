#include "frontend/values/numbers.h"

#include "frontend/values/convert.h"
#include "frontend/values/locale.h"
#include "runtime/numbers/number_mask.h"

#include <algorithm>

namespace ktrc::frontend {

static std::string defaultMask(const Step &step, Type type) {
  const auto [variable, digits] = type == Type::Integer  ? std::pair{"INTEGER", "####0"}
                                  : type == Type::Number ? std::pair{"NUMBER", "####0.0#########"}
                                                         : std::pair{"BIGNUMBER", "######0.0###################"};
  const std::string mask = step.bindVariable(rt::cat("KETTLE_DEFAULT_", variable, "_FORMAT")).value_or("");
  return mask.empty() ? rt::cat(digits, ";-", digits) : mask;
}

Format defaultFormat(const Step &step, Type type) {
  return {.mask = isNumeric(type) ? defaultMask(step, type) : "", .decimal = type == Type::BigNumber ? "." : ""};
}

std::string numberMask(const Step &step, Type type, const Format &format) {
  if (!format.mask.empty())
    return format.mask;
  const std::optional<int64_t> precision = type == Type::Integer ? std::nullopt : std::optional(format.precision);
  return rt::maskOfLength(format.length, precision).value_or(defaultMask(step, type));
}

static std::string firstCharacter(const std::string &text) {
  return {text.begin(), std::find_if(text.begin() + 1, text.end(), [](char c) { return (c & 0xC0) != 0x80; })};
}

/// For an rt::NumberMask. What has its usual value is left out.
static Settings maskSettings(const Step &step, const std::string &mask, const Format &format) {
  const NumberSymbols local = Locale::ofRun(step).numberSymbols();
  Settings settings{{"mask", mask}};
  const auto setSymbol = [&](std::string_view key, const std::string &symbol, std::string_view usual) {
    if (symbol != usual)
      settings.set(key, symbol);
  };
  setSymbol("decimal", format.decimal.empty() ? local.decimal : firstCharacter(format.decimal), ".");
  setSymbol("grouping", format.grouping.empty() ? local.grouping : firstCharacter(format.grouping), ",");
  setSymbol("nan", local.notANumber, "\uFFFD");
  if (mask.contains("¤")) {
    settings.set("currency", format.currency.empty() ? local.currency : format.currency);
    settings.set("currency_code", local.currencyCode);
  }
  return settings;
}

/// As in PDI, a malformed mask does no harm until a value meets it.
static ExprPtr callWithMask(const Step &step, std::string_view function, const ExprPtr &value, Type result,
                            Settings mask) {
  try {
    return ir::call(function, {value, ir::options(std::move(mask))});
  } catch (const rt::Error &error) {
    if (std::string_view(error.what()).ends_with("not supported"))
      throw;
    step.warn(step["name"], error.what());
    return failUnlessNull(value, result, error.what());
  }
}

static std::string_view functionSuffix(Type type) {
  return type == Type::Integer ? "integer" : type == Type::Number ? "number" : "big_number";
}

ExprPtr parseNumeric(const Step &step, ExprPtr text, Type type, const Format &format) {
  Settings mask = maskSettings(step, format.mask, format);
  mask.set("lenient", format.lenientNumber || step.bindSwitch("KETTLE_LENIENT_STRING_TO_NUMBER_CONVERSION"));
  return callWithMask(step, rt::cat("parse_", functionSuffix(type)), text, type, std::move(mask));
}

ExprPtr formatNumeric(const Step &step, ExprPtr value, const Format &format) {
  Settings mask = maskSettings(step, numberMask(step, value->type, format), format);
  if (value->type == Type::Number && !format.mask.empty() && format.lazyMask && format.lazyMask != format.mask)
    mask.set("most_decimals", 50);
  if (format.mask.empty() && lengthAtRun(format)) {
    if (value->type != Type::Integer)
      mask.set("precision", format.precision);
    return ir::call(rt::cat("format_", functionSuffix(value->type), "_by_length"),
                    {value, lengthAtRun(format), ir::options(std::move(mask))});
  }
  return callWithMask(step, rt::cat("format_", functionSuffix(value->type)), value, Type::String, std::move(mask));
}

std::string bytesOfNumeric(const Step &step, Type type, const Format &format) {
  std::string bytes = "0123456789";
  try {
    const rt::NumberMask mask(maskSettings(step, numberMask(step, type, format), format));
    for (int sign : {0, 1})
      bytes.append(mask.prefix[sign].text()).append(mask.suffix[sign].text());
    if (type != Type::Integer || mask.leastDecimals > 0 || mask.alwaysShowsPoint || mask.leastExponentDigits > 0)
      bytes += mask.decimal.text();
    if (mask.groupSize > 0)
      bytes += mask.grouping.text();
    if (mask.leastExponentDigits > 0)
      bytes += "E-";
    if (type == Type::Number)
      bytes.append(mask.notANumber.text()).append(rt::infinitySymbol);
  } catch (const rt::Error &) {
    // No text is written under a malformed mask.
    bytes.clear();
  }
  return format.padded || lengthAtRun(format) ? bytes + ' ' : bytes;
}

} // namespace ktrc::frontend
