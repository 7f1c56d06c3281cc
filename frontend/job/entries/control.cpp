// The entries that steer a job: its start and ends, and its variables.
#include "frontend/job/entry.h"
#include "runtime/job/job.h"

#include <algorithm>

namespace ktrc::frontend {

static void awaitSchedule(Step &entry) {
  enum Schedule : uint8_t { Interval = 1, Daily, Weekly, Monthly };
  const int64_t schedule = entry["schedulerType"].integer(0);
  const auto number = [&](std::string_view tag) { return std::clamp<int64_t>(entry[tag].integer(0), 0, INT32_MAX); };
  if (schedule == Interval)
    perform(entry, "pause",
            {{"count", rt::cat(number("intervalMinutes") * 60 + number("intervalSeconds"))}, {"unit", 1000}});
  else if (schedule >= Daily && schedule <= Monthly)
    perform(entry, "await_schedule",
            {{"every", schedule == Daily    ? "day"
                       : schedule == Weekly ? "week"
                                            : "month"},
             {"day", number(schedule == Weekly ? "weekDay" : "dayOfMonth")},
             {"hour", number("hour")},
             {"minute", number("minutes")}});
}

static void lowerSpecial(Step &entry) {
  const bool isStart = entry["start"].flag();
  markEntry(entry, "unconditional");
  markEntry(entry, "passes", !isStart);
  markEntry(entry, "repeats", isStart && entry["repeat"].flag());
  if (isStart)
    awaitSchedule(entry);
}

/// An entry starts as a success without errors, so nothing is left to do.
static void lowerSuccess(Step &) {}

static void lowerAbort(Step &entry) {
  perform(entry, "abort_job", {{"message", entry["message"].textOr("the job is aborted")}});
}

static int reach(Xml scope) {
  return scope.is("CURRENT_JOB") || scope.is("Valid in the current job") ? 1
         : scope.is("PARENT_JOB") || scope.is("Valid in the parent job") ? 2
         : scope.is("ROOT_JOB") || scope.is("Valid in the root job")     ? rt::Job::everyJob
                                                                         : rt::Job::wholeProcess;
}

static void lowerSetVariables(Step &entry) {
  Settings variables;
  for (Xml field : entry["fields"].all("field"))
    if (!field["variable_name"].text().empty())
      variables.push({{"name", field["variable_name"].text()},
                      {"value", field["variable_value"].text()},
                      {"reach", reach(field["variable_type"])}});
  perform(entry, "assign_variables",
          {{"expands", entry["replacevars"].flag()},
           {"file", entry["filename"].text()},
           {"file_reach", reach(entry["file_variable_type"])},
           {"variables", variables}});
}

KTRC_ENTRY("SPECIAL", lowerSpecial);
KTRC_ENTRY("SUCCESS", lowerSuccess);
KTRC_ENTRY("ABORT", lowerAbort);
KTRC_ENTRY("SET_VARIABLES", lowerSetVariables);

} // namespace ktrc::frontend
