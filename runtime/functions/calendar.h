// The parts of a date, and arithmetic on dates. The `wall_*` functions take what `wall_time` gives, so that the zone
// is consulted once for all the parts of a date, and LLVM can share the rest of the work among them.
#pragma once

#include "runtime/time/calendar.h"
#include "runtime/value/function.h"

namespace ktrc::rt {

/// Java's calendar counts in 32 bits.
inline bool isCalendarAmount(int64_t amount) { return amount == static_cast<int32_t>(amount); }
inline Failed failCalendarAmount(Frame &frame, int64_t amount) {
  return frame.fail(amount, " is too much to add to a date");
}

namespace fn {

KTRC_FUNCTION inline int64_t wallTime(Date date, const TimeZone &zone) { return zone.wallTime(date); }

/// Counted backwards before 1 AD.
KTRC_FUNCTION inline int64_t wallYear(int64_t wall) { return civilFromDays(dayOf(wall)).yearOfEra(); }
KTRC_FUNCTION inline int64_t wallQuarter(int64_t wall) { return (civilFromDays(dayOf(wall)).month + 2) / 3; }
KTRC_FUNCTION inline int64_t wallMonth(int64_t wall) { return civilFromDays(dayOf(wall)).month; }
KTRC_FUNCTION inline int64_t wallDayOfMonth(int64_t wall) { return civilFromDays(dayOf(wall)).day; }
KTRC_FUNCTION inline int64_t wallDayOfYear(int64_t wall) { return dayOfYear(dayOf(wall)); }
/// 1 for Sunday.
KTRC_FUNCTION inline int64_t wallDayOfWeek(int64_t wall) { return weekdayOf(dayOf(wall)); }
KTRC_FUNCTION inline int64_t wallWeek(int64_t wall, int64_t firstDay, int64_t minimalDays) {
  return weekOf(dayOf(wall), {static_cast<int>(firstDay), static_cast<int>(minimalDays)}).number;
}
KTRC_FUNCTION inline int64_t wallIsoYear(int64_t wall) { return weekOf(dayOf(wall), isoWeeks).year; }
KTRC_FUNCTION inline int64_t wallHour(int64_t wall) { return timeOfDay(wall) / millisecondsPerHour; }
KTRC_FUNCTION inline int64_t wallMinute(int64_t wall) { return timeOfDay(wall) / millisecondsPerMinute % 60; }
KTRC_FUNCTION inline int64_t wallSecond(int64_t wall) { return timeOfDay(wall) / millisecondsPerSecond % 60; }

/// Whole units of so many milliseconds, cut towards zero.
KTRC_FUNCTION inline int64_t wallDifference(int64_t to, int64_t from, int64_t unit) {
  return static_cast<int64_t>(static_cast<uint64_t>(to) - from) / unit;
}
/// Mondays to Fridays, with both ends counted. Negative if `to` is the earlier.
KTRC_FUNCTION inline int64_t wallWorkingDays(int64_t to, int64_t from) {
  const int64_t days = wallDifference(to, from, millisecondsPerDay);
  return to < from ? -workingDaysAmong(dayOf(to), 1 - days) : workingDaysAmong(dayOf(from), 1 + days);
}

/// Adds units of so many milliseconds of real time.
KTRC_FUNCTION inline Checked<Date> addTime(Frame &frame, Date date, int64_t amount, int64_t unit) {
  if (!isCalendarAmount(amount)) [[unlikely]]
    return failCalendarAmount(frame, amount);
  return Date{shiftTime(date.milliseconds, amount * unit)};
}
KTRC_FUNCTION inline Checked<Date> addDays(Frame &frame, Date date, int64_t amount, const TimeZone &zone) {
  if (!isCalendarAmount(amount)) [[unlikely]]
    return failCalendarAmount(frame, amount);
  return plusDays(zone, date, static_cast<int32_t>(amount));
}
KTRC_FUNCTION inline Checked<Date> addMonths(Frame &frame, Date date, int64_t amount, const TimeZone &zone) {
  if (!isCalendarAmount(amount)) [[unlikely]]
    return failCalendarAmount(frame, amount);
  return plusMonths(zone, date, amount);
}
/// Adds a time of day, read with the mask.
KTRC_FUNCTION Checked<Date> addTimeOfDay(Frame &frame, Date date, Text time, Text mask);

KTRC_FUNCTION inline Date removeTime(Date date, const TimeZone &zone) { return startOfDay(zone, date); }

/// The first instant of the date's day or week, whose `length` is 1 or 7, or of the one `shift` later. A week
/// starts on the weekday `firstDay`.
KTRC_FUNCTION Date startOfDays(Date date, int64_t length, int64_t shift, int64_t firstDay, const TimeZone &zone);
/// The same for a month, quarter or year, whose `length` is in months.
KTRC_FUNCTION Date startOfMonths(Date date, int64_t length, int64_t shift, const TimeZone &zone);

KTRC_EFFECT inline Date now() { return currentDate(); }

} // namespace fn
} // namespace ktrc::rt
