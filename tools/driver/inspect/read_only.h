#pragma once

#include "ir/module.h"

namespace ktrc::driver {

/// Cuts a module without mappings down to its taps and the operators that their rows pass through, and makes its
/// database sessions read-only. It is an rt::Error if the rows pass through a change, such as in `changingSteps`.
void keepOnlyReading(ir::Module &module, const std::vector<std::string> &changingSteps);

} // namespace ktrc::driver
