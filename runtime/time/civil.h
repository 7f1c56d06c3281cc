// Days since 1970-01-01 and calendar dates, in Java's calendar: Julian until 4 October 1582, Gregorian from the 15th.
// The conversions have no branches, and follow Neri and Schneider, "Euclidean affine functions" (2022).
#pragma once

#include "runtime/value/value.h"

#include <algorithm>

namespace ktrc::rt {

constexpr int64_t millisecondsPerSecond = 1000, millisecondsPerMinute = 60'000, millisecondsPerHour = 3'600'000,
                  millisecondsPerDay = 86'400'000, nanosecondsPerMillisecond = 1'000'000;

/// Both round towards minus infinity. The divisor is positive.
constexpr int64_t floorDivide(int64_t value, int64_t divisor) {
  const int64_t sign = value >> 63;
  return sign ^ static_cast<int64_t>(static_cast<uint64_t>(sign ^ value) / divisor);
}
constexpr int64_t floorRemainder(int64_t value, int64_t divisor) {
  return static_cast<int64_t>(value - static_cast<uint64_t>(floorDivide(value, divisor)) * divisor);
}

/// Wraps around as in Java, which only a Date some 292 million years away can notice.
constexpr int64_t shiftTime(int64_t milliseconds, int64_t by) {
  return static_cast<int64_t>(static_cast<uint64_t>(milliseconds) + by);
}

constexpr Date toDate(Timestamp time) {
  return {shiftTime(static_cast<int64_t>(static_cast<uint64_t>(time.seconds) * millisecondsPerSecond),
                    static_cast<uint32_t>(time.nanoseconds) / nanosecondsPerMillisecond)};
}
constexpr Timestamp toTimestamp(Date date) {
  return {floorDivide(date.milliseconds, millisecondsPerSecond),
          floorRemainder(date.milliseconds, millisecondsPerSecond) * nanosecondsPerMillisecond};
}

struct CivilDate {
  /// 0 is 1 BC.
  int64_t year;
  /// From 1.
  int month, day;

  /// The year as it is written, counting backwards before 1 AD.
  constexpr int64_t yearOfEra() const { return year > 0 ? year : 1 - year; }
  bool operator==(const CivilDate &) const = default;
};

namespace civil {

constexpr int64_t daysPerEra = 146'097, yearsPerEra = 400, firstGregorianDay = -141'427;
/// Years start in March, and are counted from so many eras before the year 0 that every Date's is positive.
constexpr int64_t eras = 800'000, yearBias = eras * yearsPerEra, dayBias = eras * daysPerEra + 719'468;
/// From March 200 to February 300 the two calendars agree.
constexpr uint64_t centuryOfAgreement = 4 * eras + 2;

constexpr uint64_t droppedLeapDays(uint64_t century) { return century - century / 4; }

constexpr int64_t days(CivilDate date, bool julian) {
  const bool early = date.month < 3;
  const uint64_t year = date.year + yearBias - early;
  const uint32_t month = early ? date.month + 12 : date.month;
  const uint64_t dropped = droppedLeapDays(julian ? centuryOfAgreement : year / 100);
  return static_cast<int64_t>(1461 * year / 4 + (979 * month - 2919) / 32 - dropped) + date.day - 1 - dayBias;
}

} // namespace civil

/// A day beyond its month counts on into the next.
constexpr int64_t daysFromGregorian(CivilDate date) { return civil::days(date, false); }

constexpr int64_t daysFromCivil(CivilDate date) {
  const int64_t gregorian = daysFromGregorian(date);
  return gregorian >= civil::firstGregorianDay ? gregorian : civil::days(date, true);
}

constexpr CivilDate civilFromDays(int64_t days) {
  const uint64_t biased = days + civil::dayBias;
  // A Julian date is ten days behind what the Gregorian rules of the 16th century would give.
  const bool julian = days < civil::firstGregorianDay;
  const uint64_t century =
      (4 * (std::max(days, civil::firstGregorianDay) + civil::dayBias) + uint64_t{3}) / civil::daysPerEra;
  const uint64_t quarters = 4 * (biased + civil::droppedLeapDays(century) - (julian ? 10 : 0)) + 3;
  const uint32_t dayOfYear = quarters % 1461 / 4, monthAndDay = 2141 * dayOfYear + 197'913;
  const bool early = dayOfYear >= 306;
  return {static_cast<int64_t>(quarters / 1461) - civil::yearBias + early,
          static_cast<int>(monthAndDay >> 16) - (early ? 12 : 0), static_cast<int>((monthAndDay & 0xffff) / 2141 + 1)};
}

/// 1 for Sunday to 7 for Saturday.
constexpr int weekdayOf(int64_t days) { return static_cast<int>(floorRemainder(days + 4, 7)) + 1; }

/// The day of a time in milliseconds, and the milliseconds since its start.
constexpr int64_t dayOf(int64_t time) { return floorDivide(time, millisecondsPerDay); }
constexpr uint32_t timeOfDay(int64_t time) { return floorRemainder(time, millisecondsPerDay); }

} // namespace ktrc::rt
