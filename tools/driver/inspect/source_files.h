#pragma once

#include "tools/driver/command_line.h"

namespace ktrc::driver {

/// What follows a command that takes files and folders.
struct ManyFilesCommand {
  /// `takeOwn` takes the next argument if it is an option of this command.
  explicit ManyFilesCommand(rt::Arguments &arguments, const std::function<bool()> &takeOwn = {});

  rt::Inputs inputs;
  /// In place of a folder, the .ktr and .kjb files below it.
  std::vector<std::string> files;
};

} // namespace ktrc::driver
