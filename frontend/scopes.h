// The variables that a transformation defines, as settings for rt::Variables.
#pragma once

#include "frontend/transformation.h"
#include "runtime/base/variables.h"

namespace ktrc::frontend {

/// For a transformation or a job that is run by itself, by a job or by an executor.
rt::Settings topScope(const Transformation &transformation);

/// For one that `caller` runs. The values of `passed` are expanded in the caller's scope.
rt::Settings calledScope(const Transformation &called, const Transformation &caller, const rt::NameValues &passed,
                         bool inherits);

} // namespace ktrc::frontend
