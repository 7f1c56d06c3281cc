#pragma once

#include "runtime/engine/plan.h"
#include "runtime/engine/site.h"

namespace ktrc::rt {

/// Runs a job's entries, along its hops. Only a program that is a job, or runs files, links it.
extern "C" [[gnu::weak]] ExitCode ktrc_walk_job(const Plan &plan, Context &context);

} // namespace ktrc::rt
