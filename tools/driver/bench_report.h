#pragma once

#include "runtime/base/settings.h"

namespace ktrc::driver {

/// The result of `ktrc bench`, for people. `--json` prints the same report as it is.
std::string describeBench(const rt::Settings &report);

} // namespace ktrc::driver
