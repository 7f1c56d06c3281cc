// Dates in formulas, and the serial numbers and texts that stand for them.
#include "runtime/functions/formulas.h"
#include "runtime/text/unicode.h"

namespace ktrc::rt {
namespace {

constexpr int64_t serialOrigin = firstSerialDay * millisecondsPerDay;

/// Takes from `fewest` to `most` digits whose value is below the limit.
std::optional<int> takeField(Text &text, size_t fewest, size_t most, int limit) {
  const Text digits = text.substr(0, std::min(text.find_first_not_of("0123456789"), most));
  const int64_t value = toInteger(digits).value_or(limit);
  text.remove_prefix(digits.size());
  return digits.size() >= fewest && value < limit ? std::optional<int>(value) : std::nullopt;
}

/// yyyy-MM-dd, as a day.
std::optional<int64_t> takeDay(Text &text) {
  const std::optional<int> year = takeField(text, 4, 4, 10'000);
  const std::optional<int> month = year && takeToken(text, "-") ? takeField(text, 2, 2, 13) : std::nullopt;
  const std::optional<int> day = month && takeToken(text, "-") ? takeField(text, 2, 2, 32) : std::nullopt;
  if (!year || !month || !day)
    return std::nullopt;
  const CivilDate date{*year, *month, *day};
  return civilFromDays(daysFromCivil(date)) == date ? std::optional(daysFromCivil(date)) : std::nullopt;
}

/// H:mm, perhaps with seconds and their fraction, as milliseconds.
std::optional<int64_t> readClock(Text text) {
  const std::optional<int> hours = takeField(text, 1, 2, 24);
  const std::optional<int> minutes = hours && takeToken(text, ":") ? takeField(text, 2, 2, 60) : std::nullopt;
  const bool hasSeconds = takeToken(text, ":");
  const std::optional<int> seconds = hasSeconds ? takeField(text, 2, 2, 60) : 0;
  int64_t time = 0;
  if (hasSeconds && takeToken(text, "."))
    for (int64_t unit = 100; !text.empty() && text[0] >= '0' && text[0] <= '9'; unit /= 10, text.remove_prefix(1))
      time += (text[0] - '0') * unit;
  if (!hours || !minutes || !seconds || !text.empty())
    return std::nullopt;
  return time + *hours * millisecondsPerHour + *minutes * millisecondsPerMinute + *seconds * millisecondsPerSecond;
}

/// The forms of ISO 8601 that OpenFormula's VALUE must read: a date, a time, or both.
std::optional<int64_t> readWallTime(Text text) {
  if (const std::optional<int64_t> clock = readClock(text))
    return serialOrigin + *clock;
  const std::optional<int64_t> day = takeDay(text);
  const std::optional<int64_t> clock = text.empty()                                   ? 0
                                       : takeToken(text, " ") || takeToken(text, "T") ? readClock(text)
                                                                                      : std::nullopt;
  return day && clock ? std::optional(*day * millisecondsPerDay + *clock) : std::nullopt;
}

/// Whether some locale might read the text as a number, a date or a time. A code such as "A1" is none.
bool mayBeLocalNumber(Text text) {
  const bool hasLetter = std::ranges::any_of(text, [](char c) { return isAsciiByte(c) && isLetter(c); });
  return text.find_first_of("0123456789") != Text::npos && (!hasLetter || text.find_first_of(" :-.") != Text::npos);
}

/// The same day so many months later, or the last of that month if it is too short.
int64_t anniversary(CivilDate start, int64_t months) {
  const int64_t month = start.month + months;
  return std::min(startOfMonth(start.year, month) + start.day, startOfMonth(start.year, month + 1)) - 1;
}

/// DATEDIF from a day to one that is not earlier. A month or a year is complete on its anniversary.
std::optional<int64_t> elapsed(int64_t first, int64_t last, Text unit) {
  if (unit == "d")
    return last - first;
  const CivilDate start = civilFromDays(first), end = civilFromDays(last);
  int64_t months = (end.year - start.year) * 12 + end.month - start.month;
  months -= anniversary(start, months) > last;
  if (unit == "y" || unit == "m" || unit == "ym")
    return unit == "y" ? months / 12 : unit == "m" ? months : months % 12;
  if (unit == "md" || unit == "yd")
    return last - anniversary(start, unit == "md" ? months : months - months % 12);
  return std::nullopt;
}

} // namespace

namespace fn {

Checked<std::optional<BigNumber>> formulaNumberOfText(Frame &frame, Text text) {
  const bool isPercentage = text.ends_with('%');
  if (const std::optional<BigNumber> number = big::parse(frame.text, text.substr(0, text.size() - isPercentage)))
    return isPercentage ? big::multiply(frame.text, *number, big::fromInteger(frame.text, 1, 2)) : *number;
  if (const std::optional<int64_t> wall = readWallTime(text))
    return formulaSerial(frame, *wall, true);
  if (mayBeLocalNumber(text))
    return frame.fail(quote(text), " is neither a plain number nor a date as yyyy-MM-dd");
  return std::nullopt;
}

BigNumber formulaSerial(Frame &frame, int64_t wall, bool withTime) {
  const auto whole = [&](int64_t value) { return big::fromInteger(frame.text, value); };
  const BigNumber day = whole(dayOf(wall) - firstSerialDay);
  if (!withTime)
    return day;
  const std::optional<BigNumber> fraction = big::divideToScale(
      frame.text, whole(timeOfDay(wall)), whole(millisecondsPerDay), formulaQuotientScale, Rounding::HalfUp);
  return fraction ? big::add(frame.text, day, *fraction) : day;
}

Checked<Date> formulaDateOfSerial(Frame &frame, BigNumber serial, const TimeZone &zone) {
  const BigNumber time = big::multiply(frame.text, serial, big::fromInteger(frame.text, millisecondsPerDay));
  if (const std::optional<int64_t> wall =
          big::toInteger(big::setScale(frame.text, time, 0, Rounding::HalfUp).value_or(time)))
    return zone.resolve(shiftTime(*wall, serialOrigin)).date;
  return frame.fail(big::plainText(serial), " is beyond the range of dates");
}

Checked<Date> formulaDate(Frame &frame, int64_t year, int64_t month, int64_t day, const TimeZone &zone) {
  constexpr int64_t limit = 100'000'000;
  if (std::min({year, month, day}) < -limit || std::max({year, month, day}) > limit)
    return frame.fail(year, "-", month, "-", day, " is beyond the range of dates");
  return zone.resolve((startOfMonth(year, month) + day - 1) * millisecondsPerDay).date;
}

Checked<Date> formulaTime(Frame &frame, int64_t hours, int64_t minutes, int64_t seconds, const TimeZone &zone) {
  if (std::min({hours, minutes, seconds}) < INT32_MIN || std::max({hours, minutes, seconds}) > INT32_MAX)
    return frame.fail(hours, ":", minutes, ":", seconds, " is beyond the range of times");
  return zone.resolve(serialOrigin + ((hours * 60 + minutes) * 60 + seconds) * millisecondsPerSecond).date;
}

Date formulaTimeOfDay(int64_t wall, const TimeZone &zone) { return zone.resolve(serialOrigin + timeOfDay(wall)).date; }

Checked<int64_t> formulaDaysToWorkday(Frame &frame, int64_t wall, int64_t weekend) {
  if (weekend != 1 && weekend != 2)
    return frame.fail("weekends have the numbers 1 and 2, not ", weekend);
  // Yesterday, counted from the first day of the weekend.
  const int64_t yesterday = (weekdayOf(dayOf(wall) - 1) + weekend - 1) % 7;
  return yesterday < 2 ? -2 - yesterday : -1;
}

Checked<int64_t> formulaDateDifference(Frame &frame, int64_t from, int64_t to, Text unit) {
  if (const std::optional<int64_t> count = elapsed(dayOf(std::min(from, to)), dayOf(std::max(from, to)), unit))
    return to < from ? -*count : *count;
  return frame.fail(quote(unit), " is none of the units y, m, d, md, ym and yd");
}

Checked<int64_t> formulaWeekday(Frame &frame, int64_t wall, int64_t numbering) {
  if (numbering < 1 || numbering > 3)
    return frame.fail("weekdays have the numberings 1, 2 and 3, not ", numbering);
  const int64_t fromSunday = weekdayOf(dayOf(wall));
  return numbering == 1 ? fromSunday : (fromSunday + 5) % 7 + (numbering == 2);
}

} // namespace fn
} // namespace ktrc::rt
