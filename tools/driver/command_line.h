#pragma once

#include "runtime/base/run_options.h"

#include <functional>

namespace ktrc::driver {

/// A mistake on the command line.
struct UsageError : rt::Error {
  using Error::Error;
};

/// What follows a command that takes one file.
struct CommandLine {
  enum Form : uint8_t { WithFile, WithoutFile, WithFileAndArguments };
  /// `takeOwn` takes the next argument if it is an option of this command.
  explicit CommandLine(rt::Arguments &arguments, const std::function<bool()> &takeOwn = {}, Form form = WithFile);

  std::vector<std::string> tappedSteps() const;
  /// Replaces this process with the executable, which gets the run's options and the positional arguments.
  [[noreturn]] void runAs(const std::string &executable) const;

  std::string file;
  rt::RunOptions options;
  /// The arguments that make up `options`, to be passed to an executable.
  std::vector<std::string> runArguments;
};

bool asksForHelp(rt::Arguments arguments);

/// Runs the body of `main`, and turns an exception into a message and Pan's exit code.
int guardedMain(const std::function<int()> &body);

} // namespace ktrc::driver
