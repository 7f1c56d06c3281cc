// A file that an entry or an executor runs, perhaps once for each of many rows. Its settings:
//
//   call           {name, base, extension}: the name, with variables, and the folder in which to look for it
//   parameters     a list of {name, value, field}
//   without_row    whether it never has a row, so that each field is empty
//   prefers_field  whether a field's value comes before a fixed one
//   inherits       whether the caller's variables stand in for parameters that are not given
//   from_job       the JOB entry's rule: only the calling job's parameters do so, and no undeclared one is set
//   copies_given   with `from_job`: those that the calling job was given do so, even without `inherits`
//   log            {file, extension, adds_date, adds_time, appends, creates_folder, level}: a log file of its own
//   keeps_log      whether the result is to hold the text of the run's log
#pragma once

#include "runtime/engine/log.h"
#include "runtime/engine/thread_pool.h"
#include "runtime/job/library.h"

namespace ktrc::rt {

class Job;
class SystemProperties;

/// The inputs of a called file. `row` may be null. The compiler uses these two as well.
void passParameters(const Settings &callee, const Variables &caller, const Job *job, const RowSlice *row,
                    Inputs &inputs);
void enterFolderOf(const std::string &file, bool isJob, Inputs &inputs);

class Callee {
public:
  /// `job` is the one that the file's variables go up to.
  Callee(const Settings &settings, const Site &site, Job *job);

  /// A file that cannot be found or compiled is an Error. A run that fails is not.
  Result run(const Result &previous, const RowSlice *row, const std::vector<std::string> &arguments);

private:
  void openLogFile(const Settings &log);
  const Unit &findUnit(const RowShape *shape);

  const Settings &settings_;
  const Site &site_;
  Job *job_;
  Library &library_;
  /// The caller's pool is busy with the caller.
  ThreadPool pool_;
  /// Open for all the runs.
  Log log_;
  std::shared_ptr<SystemProperties> properties_;
  Inputs inputs_;
  std::optional<Unit> unit_;
  bool wasBrief_ = false;
};

} // namespace ktrc::rt
