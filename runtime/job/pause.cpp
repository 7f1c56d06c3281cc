#include "runtime/job/pause.h"

#include "runtime/job/job.h"
#include "runtime/time/calendar.h"

#include <thread>

namespace ktrc::rt {

using std::chrono::milliseconds;

template <class Clock>
static bool sleepUntil(const Job &job, std::chrono::time_point<Clock, milliseconds> end) {
  while (!job.isStopped()) {
    const milliseconds left = end - std::chrono::floor<milliseconds>(Clock::now());
    if (left.count() <= 0)
      return true;
    std::this_thread::sleep_for(std::min(left, milliseconds(100)));
  }
  return false;
}

bool pauseFor(const Job &job, int64_t count) {
  const auto now = std::chrono::steady_clock::now();
  return count <= 0 || sleepUntil(job, std::chrono::ceil<milliseconds>(now) + milliseconds(count));
}

bool pauseUntil(const Job &job, Date time) {
  return sleepUntil(job, std::chrono::sys_time<milliseconds>(milliseconds(time.milliseconds)));
}

static bool isScheduled(const Settings &schedule, int64_t day) {
  const int64_t wanted = schedule["day"].integer();
  if (schedule["every"].text() == "week")
    return weekdayOf(day) - 1 == floorRemainder(wanted, 7);
  if (schedule["every"].text() != "month")
    return true;
  const CivilDate date = civilFromDays(day);
  const int64_t length = startOfMonth(date.year, date.month + 1) - startOfMonth(date.year, date.month);
  return date.day == std::clamp<int64_t>(wanted, 1, length);
}

Date nextScheduled(const Settings &schedule, const TimeZone &zone, Date now) {
  const int64_t time =
      schedule["hour"].integer() * millisecondsPerHour + schedule["minute"].integer() * millisecondsPerMinute;
  for (int64_t day = dayOf(zone.wallTime(now));; ++day)
    if (const Date start = zone.resolve(day * millisecondsPerDay + time).date;
        isScheduled(schedule, day) && start.milliseconds > now.milliseconds)
      return start;
}

} // namespace ktrc::rt
