#include "runtime/time/calendar.h"

#include <algorithm>
#include <ctime>

namespace ktrc::rt {

int weekOfMonth(int64_t day, WeekRules rules) {
  const CivilDate date = civilFromDays(day);
  return static_cast<int>(floorDivide(day - rules.firstWeekOf(startOfMonth(date.year, date.month)), 7)) + 1;
}

int64_t startOfMonth(int64_t year, int64_t month) {
  return daysFromCivil({year + floorDivide(month - 1, 12), static_cast<int>(floorRemainder(month - 1, 12)) + 1, 1});
}

Date currentDate() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  return toDate({now.tv_sec, now.tv_nsec});
}

Date plusMonths(const TimeZone &zone, Date date, int64_t months) {
  const int64_t wall = zone.wallTime(date);
  const CivilDate from = civilFromDays(dayOf(wall));
  CivilDate to = civilFromDays(startOfMonth(from.year, from.month + months + 1) - 1);
  to.day = std::min(to.day, from.day);
  return zone.resolve(shiftTime(wall, (daysFromCivil(to) - dayOf(wall)) * millisecondsPerDay)).date;
}

int64_t workingDaysAmong(int64_t first, int64_t count) {
  const auto before = [](int64_t day) {
    const int64_t sinceMonday = day + 3;
    return floorDivide(sinceMonday, 7) * 5 + std::min<int64_t>(floorRemainder(sinceMonday, 7), 5);
  };
  return before(first + count) - before(first);
}

} // namespace ktrc::rt
