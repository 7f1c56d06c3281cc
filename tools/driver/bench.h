#pragma once

#include "tools/driver/command_line.h"

namespace ktrc::driver {

/// `ktrc bench`. It runs in the launcher, because a child's peak memory starts from its parent's.
int bench(rt::Arguments &arguments);

} // namespace ktrc::driver
