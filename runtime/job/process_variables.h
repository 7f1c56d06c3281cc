#pragma once

#include "runtime/job/invocation.h"

namespace ktrc::rt {

/// What the Set variables steps of a run have set for the whole process. A template that the run starts later sees
/// them.
struct ProcessVariables {
  static std::shared_ptr<ProcessVariables> of(Invocation &run) { return run.share<ProcessVariables>("variables set"); }

  std::mutex mutex;
  NameValues values;
};

} // namespace ktrc::rt
