#include "runtime/time/date_fields.h"

#include <algorithm>

namespace ktrc::rt {

static int64_t weekdayOnOrAfter(int64_t day, int64_t weekday) {
  return day + floorRemainder(weekday - weekdayOf(day), 7);
}

int DateFields::orderOfPair(Field a, Field b) const { return has(a) && has(b) ? std::max(order_[a], order_[b]) : 0; }

int64_t DateFields::dayInWeek(int64_t periodStart, Field week) const {
  return weekdayOnOrAfter(weeks_.firstWeekOf(periodStart), valueOr(Weekday, weeks_.firstDay)) +
         7 * (valueOr(week, 1) - 1);
}

int64_t DateFields::day(int64_t year) const {
  if (usesWeekYear())
    return dayInWeek(startOfMonth(year, 1), WeekOfYear);
  const int64_t month = valueOr(Month, 1), monthStart = startOfMonth(year, month);
  const int direct = std::max(order_[DayOfMonth], order_[DayOfYear]);
  const Field week =
      std::max({WeekOfMonth, WeekdayInMonth, WeekOfYear}, [&](Field a, Field b) { return order_[a] < order_[b]; });
  const bool byWeek = direct ? orderOfPair(week, Weekday) > direct : has(week) || has(Weekday);
  if (!byWeek && order_[DayOfYear] > order_[DayOfMonth])
    return startOfMonth(year, 1) + values_[DayOfYear] - 1;
  if (!byWeek) {
    // Counting from the first of the month would be wrong in October 1582.
    CivilDate date = civilFromDays(monthStart);
    date.day = static_cast<int>(valueOr(DayOfMonth, 1));
    return daysFromCivil(date);
  }
  if (has(week) && week != WeekdayInMonth)
    return dayInWeek(week == WeekOfYear ? startOfMonth(year, 1) : monthStart, week);
  const int64_t nth = valueOr(WeekdayInMonth, 1);
  return weekdayOnOrAfter(nth >= 0 ? monthStart + 7 * (nth - 1) : startOfMonth(year, month + 1) + 7 * nth,
                          valueOr(Weekday, weeks_.firstDay));
}

int64_t DateFields::hour() const {
  if (order_[HourOfDay] > orderOfPair(Hour, HalfDay))
    return values_[HourOfDay];
  return valueOr(Hour, 0) + 12 * valueOr(HalfDay, 0);
}

std::optional<int64_t> DateFields::wallTime() const {
  constexpr int64_t farthestYear = 100'000'000;
  const int64_t written = valueOr(usesWeekYear() ? WeekYear : Year, 1970);
  if (std::abs(written) + std::abs(valueOr(Month, 1)) > farthestYear)
    return std::nullopt;
  return day(valueOr(Era, 1) ? written : 1 - written) * millisecondsPerDay + hour() * millisecondsPerHour +
         valueOr(Minute, 0) * millisecondsPerMinute + valueOr(Second, 0) * millisecondsPerSecond +
         valueOr(Millisecond, 0);
}

bool DateFields::agreeWith(int64_t wall) const {
  const int64_t day = dayOf(wall), time = timeOfDay(wall), hour = time / millisecondsPerHour;
  const CivilDate date = civilFromDays(day);
  const auto is = [&](Field field, int64_t value) { return valueOr(field, value) == value; };
  // As in Java, a week year overrides the year, the month and the day of the month.
  const bool dateAgrees = usesWeekYear()
                              ? is(WeekYear, weekOf(day, weeks_).year)
                              : is(Era, date.year > 0) && is(Year, date.yearOfEra()) && (date.year > 0 || has(Era)) &&
                                    is(Month, date.month) && is(DayOfMonth, date.day);
  return dateAgrees && (!has(WeekOfYear) || is(WeekOfYear, weekOf(day, weeks_).number)) &&
         (!has(WeekOfMonth) || is(WeekOfMonth, weekOfMonth(day, weeks_))) &&
         (!has(DayOfYear) || is(DayOfYear, dayOfYear(day))) && is(WeekdayInMonth, (date.day + 6) / 7) &&
         is(Weekday, weekdayOf(day)) && is(HalfDay, hour / 12) && is(Hour, hour % 12) && is(HourOfDay, hour) &&
         is(Minute, time / millisecondsPerMinute % 60) && is(Second, time / millisecondsPerSecond % 60) &&
         is(Millisecond, time % millisecondsPerSecond);
}

} // namespace ktrc::rt
