#include "runtime/functions/ecmascript.h"

#include "runtime/engine/site.h"
#include "runtime/numbers/decimal.h"

#include <charconv>
#include <cmath>

namespace ktrc::rt {
namespace {

constexpr Text decimalDigits = "0123456789", hexDigits = "0123456789abcdefABCDEF";

/// Calls `use` with the texts in a form that has one element for each UTF-16 unit.
template <class Use>
auto withUnits(Text a, Text b, Use use) {
  if (isAscii(a) && isAscii(b))
    return use(a, b);
  std::u16string wideA, wideB;
  forEachUnit(a, [&](char16_t unit) { wideA += unit; });
  forEachUnit(b, [&](char16_t unit) { wideB += unit; });
  return use(wideA, wideB);
}

/// Writes the units between two positions, in pairs where they make pairs.
Text copyUnits(TextBuilder &out, Text text, int64_t begin, int64_t end, bool keepsLone) {
  char32_t held = 0;
  const auto release = [&] {
    if (held)
      appendCodePoint(out, keepsLone ? held : '?');
    held = 0;
  };
  out.begin();
  int64_t position = -1;
  forEachUnit(text, [&](char16_t unit) {
    if (++position < begin || position >= end)
      return;
    if (const auto pair = joinSurrogates(held, unit)) {
      held = 0;
      return appendCodePoint(out, *pair);
    }
    release();
    if (isSurrogate(unit))
      held = unit;
    else
      appendCodePoint(out, unit);
  });
  release();
  return out.current();
}

bool isSpace(char32_t c) {
  return c == ' ' || (c >= '\t' && c <= '\r') ||
         (c >= 0xA0 &&
          ((c >= 0x2000 && c <= 0x200A) ||
           std::u32string_view(U"\xA0\x1680\x180E\x2028\x2029\x202F\x205F\x3000\xFEFF").find(c) != Text::npos));
}

Text leading(Text text, Text digits) { return text.substr(0, text.find_first_not_of(digits)); }
double takeSign(Text &text) { return takeToken(text, "-") ? -1 : (takeToken(text, "+"), 1); }
bool takeHexPrefix(Text &text) { return takeToken(text, "0x") || takeToken(text, "0X"); }

/// Takes an unsigned number from the front of the text, or gives NaN.
double takeNumber(Text &text, std::chars_format format) {
  double value = NAN;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, format);
  if (error == std::errc::result_out_of_range) {
    Decimal exact;
    const bool tiny = format != std::chars_format::hex && readDecimal(Text(text.begin(), end), exact)
                          ? exact.point < 0
                          : Text(text.begin(), end).find('-') != Text::npos;
    value = tiny ? 0 : INFINITY;
  }
  text = Text(end, text.end());
  return value;
}

double takeDecimal(Text &text) {
  const double sign = takeSign(text);
  if (takeToken(text, "Infinity"))
    return sign * INFINITY;
  return text.find_first_of(".0123456789") == 0 ? sign * takeNumber(text, std::chars_format::general) : NAN;
}

double valueOf(Text digits, std::chars_format format) { return takeNumber(digits, format); }

template <class... Arguments>
void appendChars(TextBuilder &out, Arguments... arguments) {
  constexpr size_t longest = 48;
  char *place = out.reserve(longest);
  out.advanceTo(std::to_chars(place, place + longest, arguments...).ptr);
}

} // namespace

uint32_t ecma::wrapLarge(double value) { return std::isfinite(value) ? toUint32(std::fmod(value, 0x1p32)) : 0; }

Text ecma::cutUnits(Frame &frame, Text text, int64_t begin, int64_t end) {
  return copyUnits(frame.text, text, begin, end, true);
}

Text ecma::mendHalves(Frame &frame, Text text, bool keepsLone) {
  return copyUnits(frame.text, text, 0, INT64_MAX, keepsLone);
}

NamedVariable::NamedVariable(const Settings &settings, const Site &site)
    : value(site.variables().get(settings["name"].text())) {}

bool fn::ecmaStringLess(Text a, Text b, bool orEqual) {
  return withUnits(a, b, [&](const auto &x, const auto &y) { return orEqual ? x <= y : x < y; });
}

double fn::ecmaPow(double base, double exponent) {
  return std::fabs(base) == 1 && !std::isfinite(exponent) ? NAN : std::pow(base, exponent);
}

void fn::ecmaToString(TextBuilder &out, double value) {
  if (std::isnan(value))
    return out.append("NaN");
  if (value < 0)
    out.append('-');
  value = std::fabs(value);
  if (std::isinf(value))
    return out.append("Infinity");
  if (value < 0x1p53 && value == std::floor(value))
    return appendChars(out, static_cast<int64_t>(value));
  if (value >= 1e-6 && value < 0x1p53)
    return appendChars(out, value, std::chars_format::fixed);

  char buffer[32];
  const Text shortest(buffer, std::to_chars(buffer, std::end(buffer), value, std::chars_format::scientific).ptr);
  const Text mantissa = shortest.substr(0, shortest.find('e'));
  int exponent = 0;
  std::from_chars(mantissa.end() + 2, shortest.end(), exponent);
  if (value < 1 || value >= 1e21) {
    out.append(shortest.substr(0, mantissa.size() + 2));
    return appendChars(out, exponent);
  }
  out.append(mantissa[0]);
  for (size_t i = 2; i < static_cast<size_t>(exponent) + 2; ++i)
    out.append(i < mantissa.size() ? mantissa[i] : '0');
}

void fn::ecmaToFixed(TextBuilder &out, double value, int64_t decimals) {
  const double size = std::fabs(value);
  if (!(size < 1e21))
    return ecmaToString(out, value);
  if (value < 0)
    out.append('-');
  const int places = static_cast<int>(decimals);
  if (places == 0)
    return appendChars(out, std::round(size), std::chars_format::fixed, 0);
  // A tie goes up, where to_chars would go to even. Its digits end in 25 or 75, so nothing carries.
  const bool tie = std::fmod(std::ldexp(size, places + 1), 2) == 1;
  appendChars(out, size, std::chars_format::fixed, places + tie);
  if (tie) {
    const char last = out.current()[out.size() - 2];
    out.truncate(out.size() - 2);
    out.append(static_cast<char>(last + 1));
  }
}

double fn::ecmaToNumber(Text text) {
  text = ecmaTrim(text);
  if (text.empty())
    return 0;
  // Rhino allows a sign here.
  Text digits = text;
  if (const double sign = takeSign(digits); takeHexPrefix(digits))
    return leading(digits, hexDigits) == digits ? sign * valueOf(digits, std::chars_format::hex) : NAN;
  const double value = takeDecimal(text);
  return text.empty() ? value : NAN;
}

double fn::ecmaParseFloat(Text text) {
  text = ecmaTrim(text);
  return takeDecimal(text);
}

double fn::ecmaParseInt(Text text, bool decimal) {
  text = ecmaTrim(text);
  const double sign = takeSign(text);
  if (!decimal && takeHexPrefix(text))
    return sign * valueOf(leading(text, hexDigits), std::chars_format::hex);
  const Text digits = leading(text, decimalDigits);
  if (decimal || digits.size() < 2 || digits[0] != '0')
    return sign * valueOf(digits, std::chars_format::fixed);
  const Text octal = leading(digits.substr(1), "01234567");
  long double value = 0;
  for (const char digit : octal)
    value = value * 8 + (digit - '0');
  return octal.empty() ? NAN : sign * static_cast<double>(value);
}

double fn::ecmaCharCodeAt(Text text, double index) {
  double code = NAN;
  int64_t before = ecma::toPosition(index);
  forEachUnit(text, [&](char16_t unit) { code = before-- == 0 ? unit : code; });
  return code;
}

double fn::ecmaIndexOf(Text text, Text sought, double from) {
  return withUnits(text, sought, [&](const auto &whole, const auto &part) {
    const size_t found = whole.find(part, ecma::within(ecma::toPosition(from), std::ssize(whole)));
    return found == Text::npos ? -1 : static_cast<double>(found);
  });
}

double fn::ecmaLastIndexOf(Text text, Text sought) {
  return withUnits(text, sought, [](const auto &whole, const auto &part) {
    const size_t found = whole.rfind(part);
    return found == Text::npos ? -1 : static_cast<double>(found);
  });
}

Text fn::ecmaTrim(Text text) {
  const char *begin = text.begin(), *end = text.end();
  for (const char *next = begin; begin < end && isSpace(nextCodePoint(next));)
    begin = next;
  for (const char *previous = end; begin < end && isSpace(previousCodePoint(previous));)
    end = previous;
  return {begin, end};
}

Checked<Text> fn::scriptPadding(Frame &frame, Text text, Text filler, double size) {
  constexpr int64_t longest = int64_t{1} << 30;
  int64_t lacking = ecma::toPosition(size) - textLength(text);
  if (lacking > 0 && filler.empty())
    return frame.fail("the filler is empty");
  if (lacking > longest)
    return frame.fail("the padding is too long");
  frame.text.begin();
  for (const int64_t step = textLength(filler); lacking > 0; lacking -= step)
    frame.text.append(filler);
  return frame.text.current();
}

} // namespace ktrc::rt
