#include "frontend/registry.h"
#include "tools/driver/commands.h"

#include <cstdio>

namespace ktrc::driver {

static int listSteps(rt::Arguments &arguments) {
  if (!arguments.empty())
    throw UsageError("unexpected argument ", rt::quote(arguments.peek()));
  std::puts(rt::join(frontend::stepTypeIds(), "\n").c_str());
  return rt::Success;
}

[[maybe_unused]] static const bool registered =
    registerCommand({"steps", listSteps, "", "list the step types that ktrc compiles"});

} // namespace ktrc::driver
