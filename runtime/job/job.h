#pragma once

#include "runtime/base/variables.h"
#include "runtime/time/calendar.h"

#include <atomic>
#include <ctime>
#include <deque>
#include <memory>
#include <mutex>

namespace ktrc::rt {

class SystemProperties;

/// The span of time whose data a run is to process. It starts at PDI's earliest date, unless a log table knows better.
struct DateRange {
  Date start{-2'208'992'400'000}, end = currentDate();
};

/// The state that the entries of one running job share. Parallel branches may use it at once.
class Job {
public:
  /// `scope` describes the job's own variables.
  Job(const Inputs &inputs, const Settings &scope, Job *parent);

  /// The variables as they are now. An entry keeps those with which it started.
  std::shared_ptr<const Inputs> variables() const;
  /// The declared parameters, with the values that they had at the start.
  const NameValues &parameters() const { return parameters_; }
  /// Those of them that its caller has given a value.
  const NameValues &givenParameters() const { return givenParameters_; }

  /// `setVariable`'s reach for the root job and all below it.
  static constexpr int everyJob = 0;
  /// The same jobs, for a variable that is one of the SystemProperties too.
  static constexpr int wholeProcess = -1;
  /// Sets a variable, or without a value removes it, in `reach` jobs from this one up. Too few jobs is an Error.
  static void setVariable(Job *innermost, int reach, const std::string &name, const std::optional<std::string> &value);

  /// No further entry of this job starts.
  void stop() { isStopped_ = true; }
  bool isStopped() const { return isStopped_ || (parent_ && parent_->isStopped()); }
  Job *parent() const { return parent_; }

  struct Outcome {
    /// The plan owns the name.
    std::string_view entry;
    bool succeeded;
    time_t time;
  };
  void noteOutcome(std::string_view entry, bool succeeded);
  /// Of the last hundred entries that have ended, in order.
  std::deque<Outcome> history() const;

  DateRange dateRange;

private:
  Job *const parent_;
  NameValues parameters_, givenParameters_;
  std::deque<Outcome> history_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Inputs> variables_;
  std::atomic<bool> isStopped_ = false;
};

/// Carries out the Set variables entry, whose settings are {expands, file, file_reach, variables: [{name, value,
/// reach}]}. The compiler does so too, to learn which files a job will run, and has no `properties`.
void assignVariables(const Settings &settings, Job &job, SystemProperties *properties = nullptr);

} // namespace ktrc::rt
