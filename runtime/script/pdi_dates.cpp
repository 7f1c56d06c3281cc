#include "runtime/script/pdi_dates.h"

#include "runtime/base/strings.h"

namespace ktrc::rt::script {

DateUnit dateUnitNamed(Text name) {
  constexpr Text names[] = {"y", "m", "w", "d", "wd", "hh", "mi", "ss"};
  const auto *found = std::ranges::find_if(names, [&](Text known) { return equalsIgnoringAsciiCase(name, known); });
  return static_cast<DateUnit>(found - names);
}

bool isWorkingDay(const TimeZone &zone, Date date) { return workingDaysAmong(dayOf(zone.wallTime(date)), 1) == 1; }

static Date plusWorkingDays(const TimeZone &zone, Date date, int32_t count) {
  const int direction = count < 0 ? -1 : 1;
  for (; count != 0; count -= isWorkingDay(zone, date) ? direction : 0)
    date = plusDays(zone, date, direction);
  return date;
}

static int64_t lengthOf(DateUnit unit) {
  switch (unit) {
  case DateUnit::Week:
    return 7 * millisecondsPerDay;
  case DateUnit::Hour:
    return millisecondsPerHour;
  case DateUnit::Minute:
    return millisecondsPerMinute;
  case DateUnit::Second:
    return millisecondsPerSecond;
  default:
    return millisecondsPerDay;
  }
}

Date dateAdd(const TimeZone &zone, Date date, DateUnit unit, int32_t count) {
  switch (unit) {
  case DateUnit::Year:
    return plusMonths(zone, date, int64_t{12} * count);
  case DateUnit::Month:
    return plusMonths(zone, date, count);
  case DateUnit::Week:
    return plusDays(zone, date, static_cast<int32_t>(int64_t{7} * count));
  case DateUnit::Day:
    return plusDays(zone, date, count);
  case DateUnit::WorkingDay:
    return plusWorkingDays(zone, date, count);
  case DateUnit::Unknown:
    return date;
  default:
    return {shiftTime(date.milliseconds, count * lengthOf(unit))};
  }
}

int64_t dateDiff(const TimeZone &zone, Date from, Date to, DateUnit unit) {
  const int64_t start = zone.wallTime(from), end = zone.wallTime(to), span = shiftTime(end, -start);
  if (unit == DateUnit::Year || unit == DateUnit::Month) {
    const CivilDate a = civilFromDays(dayOf(start)), b = civilFromDays(dayOf(end));
    return unit == DateUnit::Year ? b.year - a.year : 12 * (b.year - a.year) + b.month - a.month;
  }
  if (unit != DateUnit::WorkingDay)
    return span / lengthOf(unit);
  // The days are counted from the end towards the start, and part of one counts in full.
  const int64_t days = (std::abs(span) + millisecondsPerDay - 1) / millisecondsPerDay;
  return workingDaysAmong(span > 0 ? dayOf(end) - days + 1 : dayOf(end), days);
}

std::optional<Date> truncDate(const TimeZone &zone, Date date, int64_t level) {
  constexpr int64_t lengths[] = {millisecondsPerSecond, millisecondsPerMinute, millisecondsPerHour, millisecondsPerDay};
  if (level < 0 || level > 5)
    return std::nullopt;
  const int64_t wall = zone.wallTime(date);
  if (level < 4)
    return zone.resolve(wall - floorRemainder(wall, lengths[level])).date;
  const CivilDate civil = civilFromDays(dayOf(wall));
  return zone.resolve(startOfMonth(civil.year, level == 4 ? civil.month : 1) * millisecondsPerDay).date;
}

int getDayNumber(const TimeZone &zone, Date date, Text within) {
  const int64_t day = dayOf(zone.wallTime(date));
  if (equalsIgnoringAsciiCase(within, "m"))
    return civilFromDays(day).day;
  if (equalsIgnoringAsciiCase(within, "wm"))
    return (civilFromDays(day).day + 6) / 7;
  return equalsIgnoringAsciiCase(within, "w") ? weekdayOf(day) : dayOfYear(day);
}

} // namespace ktrc::rt::script
