// Waiting inside a job.
#pragma once

#include "runtime/base/settings.h"
#include "runtime/time/time_zone.h"

namespace ktrc::rt {

class Job;

/// Both end early, and give false, if the job is stopped.
bool pauseFor(const Job &job, int64_t milliseconds);
bool pauseUntil(const Job &job, Date time);

/// The first time after `now` that the schedule {every, hour, minute, day} names. `every` is "day", "week" or "month".
/// A week's days count from 0 on Sunday.
Date nextScheduled(const Settings &schedule, const TimeZone &zone, Date now);

} // namespace ktrc::rt
