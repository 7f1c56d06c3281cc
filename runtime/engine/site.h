#pragma once

#include "runtime/base/run_options.h"
#include "runtime/engine/line_counts.h"
#include "runtime/memory/budget.h"

namespace ktrc::rt {

class Log;
class ThreadPool;
struct Invocation;

/// What a run is lent: by the process, and by the job or step that starts it.
struct Context {
  const RunOptions &options;
  ThreadPool &pool;
  MemoryBudget &memory;
  Invocation &invocation;
  Log &log;
};

/// One copy of one step, during a run: its variables and its name for messages.
class Site {
public:
  Site(const Settings &origin, const Variables &transformation, Context &context);

  const Variables &variables() const { return variables_; }
  Context &context() const { return *context_; }
  int threads() const;
  const std::string &step() const { return (*origin_)["step"].text(); }
  int copy() const { return static_cast<int>((*origin_)["copy"].integer()); }
  /// "FILE:LINE: SEVERITY: step 'NAME': MESSAGE", with the chain of mappings.
  std::string describe(std::string_view severity, std::string_view message) const;
  void warn(std::string_view message) const;
  /// Its name in a log: "STEP.COPY", or that of an entry.
  std::string subject() const;
  /// "Caller/Step".
  std::string path() const;

  /// For what the compiler does not count: see frontend/row_counts.cpp. Any thread may call it.
  void count(LineCounts::Counter counter, int64_t rows) const;
  /// Complete once the run has ended.
  const LineCounts &lines() const { return lines_; }

private:
  const Settings *origin_;
  Variables variables_;
  Context *context_;
  mutable LineCounts lines_;
};

} // namespace ktrc::rt
