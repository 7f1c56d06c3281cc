// JavaScript's Date, for compiled scripts. A time is a Number of milliseconds, which is NaN for an invalid date, and
// the calendar is Gregorian in every year.
#pragma once

#include "runtime/time/calendar.h"
#include "runtime/value/function.h"

namespace ktrc::rt::fn {

/// Cuts the fraction, and gives NaN beyond the range of a Date.
KTRC_FUNCTION inline double ecmaClipTime(double time) {
  return __builtin_fabs(time) <= 8.64e15 ? __builtin_trunc(time) + 0.0 : __builtin_nan("");
}
KTRC_FUNCTION inline double ecmaFromDate(Date date) { return static_cast<double>(date.milliseconds); }
/// For a time that is known to be valid.
KTRC_FUNCTION inline Date ecmaToDate(double time) {
  return {__builtin_fabs(time) < 0x1p63 ? static_cast<int64_t>(time) : 0};
}
KTRC_FUNCTION inline Checked<Date> ecmaToValidDate(Frame &frame, double time) {
  if (time != time) [[unlikely]]
    return frame.fail("the date is invalid");
  return ecmaToDate(time);
}

KTRC_FUNCTION inline double ecmaWallTime(double time, const TimeZone &zone) {
  return time == time ? ecmaFromDate({zone.wallTime(ecmaToDate(time))}) : time;
}
KTRC_FUNCTION inline double ecmaFromWallTime(double wall, const TimeZone &zone) {
  return wall == wall ? ecmaClipTime(ecmaFromDate(zone.resolve(ecmaToDate(wall).milliseconds).date)) : wall;
}

/// Parts 0 to 6 are the arguments of ecmaMakeTime, and 7 is the day of the week.
KTRC_FUNCTION inline double ecmaTimePart(double time, int64_t part) {
  if (time != time)
    return time;
  // The calendar repeats, so enough eras later no date is Julian.
  constexpr int64_t eras = 1000;
  const int64_t whole = ecmaToDate(time).milliseconds, day = dayOf(whole), clock = timeOfDay(whole);
  const CivilDate date = civilFromDays(day + eras * civil::daysPerEra);
  const int64_t parts[] = {date.year - eras * civil::yearsPerEra,
                           date.month - 1,
                           date.day,
                           clock / millisecondsPerHour,
                           clock / millisecondsPerMinute % 60,
                           clock / millisecondsPerSecond % 60,
                           clock % millisecondsPerSecond,
                           weekdayOf(day) - 1};
  return static_cast<double>(parts[static_cast<size_t>(part) % std::size(parts)]);
}
/// The month counts from 0. A part beyond its range counts on.
KTRC_FUNCTION double ecmaMakeTime(double year, double month, double day, double hour, double minute, double second,
                                  double millisecond);
/// Takes 0 to 99 to be of the 20th century.
KTRC_FUNCTION inline double ecmaFullYear(double year) {
  return year > -1 && year < 100 ? 1900 + __builtin_trunc(year) : year;
}

// PDI's functions, as runtime/script/pdi_dates.h describes them. A unit is the number of a script::DateUnit.
KTRC_FUNCTION Checked<Date> scriptDateAdd(Frame &frame, Date date, int64_t unit, double count, const TimeZone &zone);
KTRC_FUNCTION int64_t scriptDateDiff(Date from, Date to, int64_t unit, const TimeZone &zone);
KTRC_FUNCTION std::optional<Date> scriptTruncDate(Date date, int64_t level, const TimeZone &zone);
KTRC_FUNCTION int64_t scriptDayNumber(Date date, Text within, const TimeZone &zone);
KTRC_FUNCTION bool scriptIsWorkingDay(Date date, const TimeZone &zone);

} // namespace ktrc::rt::fn
