// The implicit types of YAML 1.1.
#include "runtime/numbers/decimal.h"
#include "runtime/regex/regex.h"
#include "runtime/time/civil.h"
#include "runtime/value/big_number.h"
#include "runtime/yaml/document.h"

#include <cmath>

namespace ktrc::rt::yaml {

static bool isAmong(Text text, std::initializer_list<Text> words) { return std::ranges::contains(words, text); }

/// Digits without sign or underscores, in base 2, 8, 10, 16 or, between colons, 60.
static std::string decimalDigits(Text digits) {
  if (digits[0] != '0' && !digits.contains(':'))
    return std::string(digits);
  TextBuilder arena;
  BigNumber value = big::fromInteger(arena, 0);
  const auto shift = [&](int base, BigNumber digit) {
    value = big::add(arena, big::multiply(arena, value, big::fromInteger(arena, base)), digit);
  };
  if (digits[0] != '0') {
    for (const Text part : split(digits, ':'))
      shift(60, big::parse(arena, part).value_or(value));
  } else {
    const int base = takeToken(digits, "0x") ? 16 : takeToken(digits, "0b") ? 2 : 8;
    for (const char digit : digits)
      shift(base, big::fromInteger(arena, digit <= '9' ? digit - '0' : (digit | ' ') - 'a' + 10));
  }
  return big::plainText(value);
}

static double floatOf(Text digits) {
  double value = 0;
  for (const Text part : split(digits, ':'))
    value = value * 60 + readJavaNumber(part).value_or(NAN);
  return equalsIgnoringAsciiCase(digits, ".inf") ? INFINITY : value;
}

/// The text has the form of a timestamp. Without a zone it is in UTC.
static std::optional<Date> timeOf(Text text) {
  const auto number = [&] {
    text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
    int value = 0;
    for (; !text.empty() && text[0] >= '0' && text[0] <= '9'; text.remove_prefix(1))
      value = value * 10 + text[0] - '0';
    return value;
  };
  const CivilDate date{number(), number(), number()};
  const int hour = number(), minute = number(), second = number();
  if (date.month < 1 || date.month > 12 || civilFromDays(daysFromCivil(date)) != date || hour > 24 || minute > 59 ||
      second > 60)
    return std::nullopt;
  int64_t time =
      daysFromCivil(date) * millisecondsPerDay + ((hour * 60 + minute) * 60 + second) * millisecondsPerSecond;
  if (takeToken(text, "."))
    for (int64_t unit = 100; !text.empty() && text[0] >= '0' && text[0] <= '9'; unit /= 10, text.remove_prefix(1))
      time += unit * (text[0] - '0');
  const int sign = text.contains('-') ? -1 : 1, zoneHours = number();
  return Date{time - sign * (zoneHours * millisecondsPerHour + number() * millisecondsPerMinute)};
}

Node resolve(Text plain) {
  if (isAmong(plain, {"", "~", "null", "Null", "NULL"}))
    return {Node::Null, "null"};
  if (isAmong(plain, {"yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON"}))
    return {Node::Boolean, "true"};
  if (isAmong(plain, {"no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF"}))
    return {Node::Boolean, "false"};
  constexpr size_t longestNumber = 1000;
  if (Text("+-.0123456789").find(plain[0]) == Text::npos || plain.size() > longestNumber)
    return {Node::String, std::string(plain)};

  static const Regex integer(R"([-+]?(0b[01_]+|0x[\da-fA-F_]+|0[0-7_]*|[1-9][\d_]*(:[0-5]?\d)*))", 0),
      real(R"([-+]?((\d[\d_]*\.[\d_]*|\.\d[\d_]*)([eE][-+]\d+)?|\d[\d_]*([eE][-+]\d+|(:[0-5]?\d)+\.[\d_]*))"
           R"(|\.(inf|Inf|INF))|\.(nan|NaN|NAN))",
           0),
      time(R"(\d{4}-\d\d-\d\d|\d{4}-\d\d?-\d\d?([Tt]|[ \t]+)\d\d?:\d\d:\d\d(\.\d*)?([ \t]*(Z|[-+]\d\d?(:\d\d)?))?)", 0);
  const bool negative = plain[0] == '-';
  std::string digits(plain.substr(negative || plain[0] == '+'));
  std::erase(digits, '_');
  if (integer.matches(plain)) {
    digits = decimalDigits(digits);
    return {Node::Integer, negative && digits != "0" ? "-" + digits : digits};
  }
  if (real.matches(plain))
    return {Node::Float, javaNumberText(negative ? -floatOf(digits) : floatOf(digits))};
  const std::optional<Date> date = time.matches(plain) ? timeOf(plain) : std::nullopt;
  return {date ? Node::Time : Node::String, std::string(plain), date.value_or(Date())};
}

} // namespace ktrc::rt::yaml
