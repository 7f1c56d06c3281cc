// Calendar arithmetic, with the results of Java's GregorianCalendar.
#pragma once

#include "runtime/time/time_zone.h"

namespace ktrc::rt {

struct WeekRules {
  /// 1 for Sunday to 7 for Saturday.
  int firstDay = 1;
  /// How many days of a year or month its first week must have.
  int minimalDays = 1;

  /// The day on which week 1 starts, for a year or month that starts on the given day.
  constexpr int64_t firstWeekOf(int64_t start) const {
    const int64_t lastChance = start + minimalDays - 1;
    return lastChance - floorRemainder(weekdayOf(lastChance) - firstDay, 7);
  }
};

constexpr WeekRules isoWeeks{2, 4};

struct Week {
  /// Around New Year it may differ from the calendar's.
  int64_t year;
  int number;
};

constexpr int dayOfYear(int64_t day) {
  return static_cast<int>(day - daysFromCivil({civilFromDays(day).year, 1, 1})) + 1;
}

constexpr Week weekOf(int64_t day, WeekRules rules) {
  // A week belongs to the year that has at least its last `minimalDays` days.
  const int64_t decidingDay = day - floorRemainder(weekdayOf(day) - rules.firstDay, 7) + 7 - rules.minimalDays;
  return {civilFromDays(decidingDay).year, (dayOfYear(decidingDay) + 6) / 7};
}

/// 0 before the month's first week.
int weekOfMonth(int64_t day, WeekRules rules);
/// The first day of a month, which may be any number of months before or after the year's January, month 1.
int64_t startOfMonth(int64_t year, int64_t month);

Date currentDate();

/// Keeps the time of day, unless the clocks skip it.
inline Date plusDays(const TimeZone &zone, Date date, int32_t days) {
  const int64_t wall = shiftTime(zone.wallTime(date), days * millisecondsPerDay);
  const Date sameOffset{shiftTime(date.milliseconds, days * millisecondsPerDay)};
  const int64_t drift = wall - zone.wallTime(sameOffset);
  if (drift == 0)
    return sameOffset;
  const Date corrected{shiftTime(sameOffset.milliseconds, drift)};
  return dayOf(zone.wallTime(corrected)) == dayOf(wall) ? corrected : sameOffset;
}

/// Keeps the time of day, and the day unless the new month is too short for it.
Date plusMonths(const TimeZone &zone, Date date, int64_t months);

/// The first instant of the date's day, which is not midnight where the clocks skip that.
inline Date startOfDay(const TimeZone &zone, Date date) {
  const int64_t wall = zone.wallTime(date);
  return zone.resolve(shiftTime(wall, -int64_t{timeOfDay(wall)})).date;
}

/// How many of `count` days from `first` on are Monday to Friday.
int64_t workingDaysAmong(int64_t first, int64_t count);

} // namespace ktrc::rt
