#pragma once

#include "runtime/base/variables.h"
#include "runtime/job/result.h"

#include <mutex>

namespace ktrc::rt {

class Job;
class Library;

/// One run of a transformation, a job or an entry: what its caller gives it, and what it gives back.
struct Invocation {
  const Inputs *inputs;
  const std::vector<std::string> *arguments;
  /// The result of what ran before. A transformation reads its rows and files.
  const Result *previous;
  Library *library;
  /// The job that runs it, perhaps through executors; null if there is none.
  Job *job;
  /// How many files are running around it. The command line starts one at depth 0.
  int depth = 0;

  /// A transformation's starts empty. An entry's starts as the previous one, but as a success. A run that fails is
  /// marked here afterwards.
  Result result;
  /// Guards `result` against operators that change it while rows flow.
  std::mutex resultMutex;
};

} // namespace ktrc::rt
