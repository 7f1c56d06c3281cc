#pragma once

#include "ir/module.h"
#include "tools/driver/command_line.h"

namespace ktrc::driver {

/// Thrown once the diagnostics have been printed.
struct CompileFailed {
  rt::ExitCode code;
};

struct Compiled {
  ir::Module module;
  /// What it depends on, as frontend::Compilation records it.
  std::map<std::string, std::string> files;
  std::vector<std::string> boundNames;
  std::string warnings;
  std::vector<std::string> changingSteps;
  /// Not if it depends on a database's columns, or on a password that only the compiler hands over.
  bool isReusable = true;
};

/// Reads the command's file, runs the passes on it, and prints the diagnostics.
Compiled compile(const CommandLine &command, const std::vector<std::string> &passes, bool countsRows = false);

} // namespace ktrc::driver
