#pragma once

#include "codegen/codegen.h"
#include "frontend/compilation.h"
#include "tools/driver/cache.h"

namespace ktrc::driver {

/// Thrown once the diagnostics have been printed.
struct CompileFailed {
  rt::ExitCode code;
  std::string messages;
};

/// Adds what standard error has been told to the run's `-logfile`, if it has one.
void logCompilerErrors(const rt::RunOptions &options, std::string_view messages);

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

/// Takes `--passes LIST`, if it comes next.
bool takePasses(rt::Arguments &arguments, std::vector<std::string> &passes);

/// Prints the diagnostics, and unless there is an error runs the passes.
Compiled finish(frontend::Compilation &compilation, const std::vector<std::string> &passes);
/// Lowers a file, which may be IR text, and finishes it.
Compiled compile(frontend::Compilation &compilation, const std::string &file, const std::vector<std::string> &passes);
/// Reads the command's file, runs the passes on it, and prints the diagnostics.
Compiled compile(const CommandLine &command, const std::vector<std::string> &passes, bool countsRows = false);

/// Links the program into the cache, and gives its path.
std::string keep(const Cache &cache, const Compiled &compiled, codegen::Product product);

} // namespace ktrc::driver
