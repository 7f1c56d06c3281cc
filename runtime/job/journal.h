// What a run tells its logging tables. Only a program that has one links the code behind this, in runtime/db/logging.
#pragma once

#include "runtime/engine/run.h"
#include "runtime/job/job.h"

#include <functional>

namespace ktrc::rt {

struct Result;

/// Follows one run of a transformation, a job or an entry, which has logging tables or runs under a file that has.
class Journal {
public:
  using Body = std::function<ExitCode(Context &)>;
  /// What earlier runs decide about this one.
  struct Batch {
    int64_t id = 0;
    /// Only with a table for the run itself.
    std::optional<DateRange> range;
  };

  virtual ~Journal() = default;

  /// The journal of a file without tables, which runs under this one.
  virtual Journal *nest(const Plan &plan) = 0;
  /// Logs the start, runs the body, and logs the end. A table that cannot be written fails the run.
  virtual ExitCode keep(Context &context, const Body &body) = 0;

  // The body does its work through these.
  virtual std::optional<RunFailure> execute(Run &run) = 0;
  virtual void runEntry(size_t entry, Context &context, const Body &body) = 0;
  /// For an entry that runs nothing.
  virtual void notePassage(size_t entry, const Result &result) = 0;
  virtual void noteStop() = 0;

  /// That of the file, or of the mapping that the step is in.
  virtual Batch batch(const Site *step = nullptr) const = 0;
  /// The batch id that the jobs around a transformation pass on to it, or 0.
  virtual int64_t passedBatchId() const = 0;
};

/// Each counter of the step that `subjects` names for it, over all its copies. The run may be under way.
LineCounts countSubjects(const Settings &subjects, const Run &run);

} // namespace ktrc::rt
