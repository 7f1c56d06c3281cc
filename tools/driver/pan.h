// The command lines of PDI's pan and kitchen, as those of `ktrc run`.
#pragma once

#include "tools/driver/command_line.h"

namespace ktrc::driver {

struct PanCommand {
  explicit PanCommand(rt::Arguments &arguments);

  /// Whether the file must be looked up by `repository`, `folder` and `name`.
  bool needsRepository() const { return !ignoresRepository && !name.empty(); }
  /// Becomes `ktrc run`.
  [[noreturn]] void run() const;

  std::string file, repository, folder, name;
  bool ignoresRepository = false;
  std::vector<std::string> positional;
  CommandLine command;

private:
  void takeOwn(rt::Arguments &arguments);
};

} // namespace ktrc::driver
