#pragma once

#include "runtime/base/variables.h"
#include "runtime/job/result.h"

#include <map>
#include <memory>
#include <mutex>

namespace ktrc::rt {

class Job;
class Journal;
class Library;
class Run;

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
  /// That of the run which waits for this one to end, if any.
  Invocation *caller = nullptr;

  /// A transformation's starts empty. An entry's starts as the previous one, but as a success. A run that fails is
  /// marked here afterwards.
  Result result;
  /// Guards `result` against operators that change it while rows flow.
  std::mutex resultMutex;

  /// Null unless it, or a run around it, has logging tables.
  Journal *journal = nullptr;
  /// While rows flow.
  const Run *run = nullptr;

  Invocation &outermost() { return caller ? caller->outermost() : *this; }
  /// The T of this name that is in use in this run or in one around it, or else a new one. A static would not do, as a
  /// file that is compiled during the run has its own copy of the runtime.
  template <class T, class... Arguments>
  std::shared_ptr<T> share(const std::string &name, const Arguments &...arguments) {
    const std::lock_guard own(sharedMutex);
    for (Invocation *run = this; run; run = run->caller) {
      const std::lock_guard lock(run->sharedMutex);
      if (const std::shared_ptr<void> known = run->shared[name].lock())
        return std::static_pointer_cast<T>(known);
    }
    auto made = std::make_shared<T>(arguments...);
    shared[name] = made;
    return made;
  }
  std::map<std::string, std::weak_ptr<void>> shared;
  std::recursive_mutex sharedMutex;
};

} // namespace ktrc::rt
