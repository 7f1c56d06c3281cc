#pragma once

#include "tools/driver/command_line.h"

namespace ktrc::driver {

struct Command {
  std::string_view name;
  /// Gives the exit code.
  int (*run)(rt::Arguments &arguments);
  /// What follows the name, then what it does. A command that only ktrc itself uses has neither.
  std::string_view synopsis, summary;
};

/// Each file of commands/ calls this to initialise a static.
bool registerCommand(Command command);

} // namespace ktrc::driver
