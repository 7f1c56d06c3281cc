#pragma once

#include "runtime/engine/plan.h"
#include "runtime/engine/site.h"

namespace ktrc::rt {

/// Runs a job's entries, along its hops.
ExitCode walkJob(const Plan &plan, Context &context);

} // namespace ktrc::rt
