// Running other programs.
#pragma once

#include "runtime/base/variables.h"

#include <functional>

namespace ktrc::rt {

NameValues wholeEnvironment();
/// This process's environment, without the passwords that ktrc has handed over in it.
NameValues inheritedEnvironment();

struct Command {
  /// The program, which is looked for on the PATH, and then its arguments. No shell splits or expands them.
  std::vector<std::string> words;
  /// Empty for the working folder of this process.
  std::string folder;
  NameValues environment = inheritedEnvironment();
  /// All of its standard input. It is held in memory, so it may hold a password.
  std::string input;
};

enum class Channel : uint8_t { Output, Errors };

/// Runs the command, and hands on what it writes, in pieces of any size. Gives its exit status, or
/// 128 plus the signal that ended it. It is an Error if it cannot be started.
int runProcess(const Command &command, const std::function<void(Channel, std::string_view)> &take);

} // namespace ktrc::rt
