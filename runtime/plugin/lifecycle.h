#pragma once

#include "runtime/base/variables.h"

#include <functional>

namespace ktrc::rt::plugin {

/// Runs the body between the hooks of the executable's Lifecycle plugins, and gives the exit code. Each plugin that has
/// started is ended, the last first. Weak, so that an executable without such plugins has none of this.
[[gnu::weak]] int withLifecycle(const Settings &plan, const Inputs &inputs, const std::function<int()> &body);

} // namespace ktrc::rt::plugin
