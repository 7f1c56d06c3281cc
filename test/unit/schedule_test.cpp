#include "runtime/job/pause.h"

#include <gtest/gtest.h>

namespace ktrc::rt {
namespace {

int64_t at(CivilDate date, int hour, int minute = 0) {
  return daysFromCivil(date) * millisecondsPerDay + hour * millisecondsPerHour + minute * millisecondsPerMinute;
}

int64_t next(const char *every, int day, int64_t now, const TimeZone &zone = {}) {
  return nextScheduled({{"every", every}, {"day", day}, {"hour", 12}, {"minute", 30}}, zone, Date{now}).milliseconds;
}

TEST(Schedule, StartsAtTheNextSuchTime) {
  EXPECT_EQ(next("day", 0, at({2024, 2, 28}, 12, 29)), at({2024, 2, 28}, 12, 30));
  EXPECT_EQ(next("day", 0, at({2024, 2, 28}, 12, 30)), at({2024, 2, 29}, 12, 30));
  EXPECT_EQ(next("week", 0, at({2024, 2, 28}, 0)), at({2024, 3, 3}, 12, 30));
  EXPECT_EQ(next("month", 15, at({2024, 12, 20}, 0)), at({2025, 1, 15}, 12, 30));
  EXPECT_EQ(next("month", 31, at({2024, 2, 1}, 0)), at({2024, 2, 29}, 12, 30));
}

TEST(Schedule, FollowsTheClocksOfTheZone) {
  EXPECT_EQ(next("day", 0, at({2024, 3, 30}, 12), *TimeZone::find("Europe/Berlin")), at({2024, 3, 31}, 10, 30));
}

} // namespace
} // namespace ktrc::rt
