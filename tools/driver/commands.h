#pragma once

#include "tools/driver/command_line.h"

namespace ktrc::driver {

struct Command {
  std::string_view name;
  /// Gives the exit code.
  int (*run)(rt::Arguments &arguments);
  /// What follows the name, then what it does. A command that only ktrc itself uses has neither.
  std::string_view synopsis, summary;
  /// One on each line.
  std::string_view examples;
};

/// Each file of commands/ calls this to initialise a static.
bool registerCommand(Command command);
/// Those meant for users.
std::map<std::string, Command> commands();
/// An unknown name is a UsageError.
const Command &findCommand(const std::string &name);
/// Of one command, or without a name of them all.
int printHelp(const std::string &name);

/// For a CommandLine's `takeOwn`: each stores its option, if that is next.
inline bool takeFlag(rt::Arguments &arguments, std::string_view name, bool &flag) {
  return arguments.takeFlag(name) && (flag = true);
}
inline bool takeOption(rt::Arguments &arguments, std::string_view name, std::optional<std::string> &value) {
  const std::optional<std::string> given = arguments.takeOption(name);
  return given && (value = given);
}

} // namespace ktrc::driver
