#include "runtime/time/date_scanner.h"

#include "runtime/text/unicode.h"
#include "runtime/time/civil.h"

#include <algorithm>

namespace ktrc::rt {

bool DateScanner::acceptIgnoringCase(Text word) {
  const char *text = rest_.begin();
  for (const char *wanted = word.begin(); wanted != word.end();) {
    if (text == rest_.end())
      return false;
    const char32_t a = nextCodePoint(text), b = nextCodePoint(wanted);
    if (a != b && foldCase(a) != foldCase(b))
      return false;
  }
  rest_ = {text, rest_.end()};
  return true;
}

/// A quick way to rule out most names.
static bool differAsAscii(char a, char b) { return isAsciiByte(a) && isAsciiByte(b) && (a | ' ') != (b | ' '); }

std::optional<int> DateScanner::name(std::span<const std::string> names) {
  const DateScanner start = *this;
  std::optional<int> best;
  for (size_t i = 0; i < names.size(); ++i) {
    if (!start.atEnd() && differAsAscii(start.rest_[0], names[i][0]))
      continue;
    if (DateScanner trial = start; trial.acceptIgnoringCase(names[i]) && trial.rest_.size() < rest_.size()) {
      *this = trial;
      best = i;
    }
  }
  return best;
}

/// Unicode keeps each set of digits in order, though sets may adjoin.
static int valueOfDigit(char32_t digit) {
  char32_t first = digit;
  while (isDigit(first - 1))
    --first;
  return static_cast<int>((digit - first) % 10);
}

DateScanner::Digits DateScanner::digits(int most) {
  Digits result;
  for (; result.count < most && !atEnd(); ++result.count) {
    const char *cursor = rest_.begin();
    const char32_t c = nextCodePoint(cursor);
    if (c - '0' > 9 && (c < 0x80 || !isDigit(c)))
      break;
    result.value = std::min(result.value, int64_t{1} << 32) * 10 + (c < 0x80 ? c - '0' : valueOfDigit(c));
    rest_ = {cursor, rest_.end()};
  }
  return result;
}

std::optional<int32_t> DateScanner::fraction(int most) {
  Digits leading = digits(std::min(most, 9));
  if (leading.count == 0)
    return std::nullopt;
  digits(most - leading.count);
  for (; leading.count < 9; ++leading.count)
    leading.value *= 10;
  return leading.value;
}

std::optional<int32_t> DateScanner::offsetHours(int leastDigits) {
  const bool behind = rest_.starts_with('-');
  if (!acceptOneOf("+-"))
    return std::nullopt;
  const Digits hours = digits(2);
  if (hours.count < leastDigits || hours.value > 23)
    return std::nullopt;
  return (behind ? -hours.value : hours.value) * millisecondsPerHour;
}

std::optional<int32_t> DateScanner::offset(Colon colon, int leastHourDigits) {
  const bool behind = rest_.starts_with('-');
  const std::optional<int32_t> hours = offsetHours(leastHourDigits);
  const bool hasColon = colon != Colon::Absent && accept(":");
  const Digits minutes = digits(2);
  if (colon == Colon::Optional && !hasColon && minutes.count == 0)
    return hours;
  if (!hours || (colon == Colon::Required && !hasColon) || minutes.count != 2 || minutes.value > 59)
    return std::nullopt;
  return *hours + (behind ? -minutes.value : minutes.value) * millisecondsPerMinute;
}

} // namespace ktrc::rt
