#pragma once

#include "frontend/compilation.h"
#include "frontend/step.h"

namespace ktrc::frontend {

/// Adds the logging tables of a job, a transformation or a mapping to the list `logging` in the module's link:
///
///     name, file, callers, path    the file, and the mapping steps that lead to it, also as the start of a step's path
///     runs, parts, channels        an rt::db::LogTable each: for the run, for its steps or `entries`, and for channels
///     subjects                     the path of the step whose count stands for the run's, by counter
///     latest, dependencies         where the date range comes from, and `longest_range`, in milliseconds
///     keeps_log, only_reads        a table has a field for the log; nothing may be written
///
/// The link also gets the file's own `subjects`, which decide its result's counts even without a table.
void describeLogTables(Compilation &compilation, const Transformation &file, const rt::Variables &variables,
                       const std::vector<std::string> &callers = {});
bool hasLogTables(Compilation &compilation, const Transformation &file);

/// The Date at which the transformation's date range starts or ends, with or without a logging table.
ExprPtr dateRangeBound(Step &step, bool isEnd);

} // namespace ktrc::frontend
