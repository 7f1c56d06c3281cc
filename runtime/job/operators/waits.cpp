// The entries that wait for a time.
#include "runtime/engine/log.h"
#include "runtime/job/entry.h"
#include "runtime/job/pause.h"
#include "runtime/time/calendar.h"

namespace ktrc::rt {
namespace {

/// `pause`: waits for `count` times `unit` milliseconds.
class Pause : public Entry {
public:
  using Entry::Entry;

  void run() override {
    const int64_t count = std::clamp<int64_t>(toInteger(expanded("count")).value_or(0), 0, INT32_MAX);
    result().succeeded = pauseFor(job(), count * settings["unit"].integer());
  }
};

/// `await_schedule`: its settings are those of nextScheduled.
class AwaitSchedule : public Entry {
public:
  using Entry::Entry;

  void run() override {
    const Date now = currentDate(), start = nextScheduled(settings, TimeZone::ofRun(site.variables()), now);
    const int64_t minutes = (start.milliseconds - now.milliseconds) / millisecondsPerMinute;
    log(site, LogLevel::Basic, cat("Waiting ", minutes, " minutes for the scheduled time"));
    pauseUntil(job(), start);
  }
};

} // namespace
KTRC_OPERATOR(pause, Pause)
KTRC_OPERATOR(await_schedule, AwaitSchedule)
} // namespace ktrc::rt
