#pragma once

#include "runtime/engine/site.h"
#include "runtime/job/invocation.h"

namespace ktrc::rt {

struct Unit;

/// Runs a transformation, a job or an entry once. A failure is logged, and marked in the invocation's result.
ExitCode execute(const Unit &unit, Context &context);

} // namespace ktrc::rt
