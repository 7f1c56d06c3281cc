// Time zones as Java sees them. A "wall" time is what a clock in the zone shows, in milliseconds from its 1970-01-01.
#pragma once

#include "runtime/time/civil.h"

#include <string>

namespace ktrc::rt {

class Settings;
class Site;
class Variables;

/// A handle on rules that are loaded once and kept for the life of the process.
class TimeZone {
public:
  /// A stretch of time with one offset.
  struct Period {
    int64_t start;
    /// Milliseconds ahead of UTC, and how many of them are daylight saving.
    int32_t offset, saving;
  };
  struct Resolved {
    Date date;
    /// The clocks jumped over the wall time, so `date` is as far past the jump.
    bool skipped;
  };

  /// UTC.
  TimeZone() = default;
  /// Settings: `zone`, a Java id, or none for the run's zone. As in Java an unknown id means GMT, here with a warning.
  TimeZone(const Settings &settings, const Site &site);
  /// Nothing if Java would not know the id. It is an Error if this machine lacks the zone's file.
  static std::optional<TimeZone> find(std::string_view id);
  /// From `user.timezone`, or else TZ, or else the machine's setting.
  static TimeZone ofRun(const Variables &variables);

  std::string_view id() const { return id_; }

  Period periodAt(Date date) const {
    if (!periods_)
      return {0, fixedOffset_, 0};
    const int64_t time = withinTable(date.milliseconds);
    return *advance(search(time), [&](const Period &next) { return time >= next.start; });
  }
  int64_t wallTime(Date date) const { return shiftTime(date.milliseconds, periodAt(date).offset); }

  /// A wall time that occurs twice is the later one.
  Resolved resolve(int64_t wall) const {
    if (!periods_)
      return {{shiftTime(wall, -fixedOffset_)}, false};
    const int64_t time = withinTable(wall);
    const Period *period = advance(search(time - millisecondsPerDay),
                                   [&](const Period &next) { return time - next.offset >= next.start; });
    return {{shiftTime(wall, -period->offset)}, time - period->offset >= period[1].start};
  }

private:
  struct Rules;
  /// The table starts a little before 1900, and has an entry for every 50 days.
  static constexpr int bucketBits = 32;
  static constexpr int64_t tableStart = -(int64_t{516} << bucketBits);
  static constexpr int64_t earliest = tableStart + 2 * millisecondsPerDay;

  /// A time under the same rules. They repeat every 400 years after the table, and do not change before it.
  int64_t withinTable(int64_t time) const {
    constexpr int64_t era = civil::daysPerEra * millisecondsPerDay;
    if (static_cast<uint64_t>(time) - earliest < tableLength_) [[likely]]
      return time;
    const auto end = static_cast<int64_t>(earliest + tableLength_);
    return time < earliest ? earliest : end - era + (time - end) % era;
  }
  const Period *search(int64_t time) const { return periods_ + firstPeriods_[(time - tableStart) >> bucketBits]; }

  /// A bucket often has one change, which no branch could predict, and seldom has two.
  template <class HasBegun>
  static const Period *advance(const Period *period, HasBegun hasBegun) {
    period += hasBegun(period[1]);
    while (hasBegun(period[1])) [[unlikely]]
      ++period;
    return period;
  }

  /// Null if the offset never changes. The last period never starts.
  const Period *periods_ = nullptr;
  const uint16_t *firstPeriods_ = nullptr;
  uint64_t tableLength_ = 0;
  int32_t fixedOffset_ = 0;
  std::string_view id_ = "UTC";
};

} // namespace ktrc::rt
