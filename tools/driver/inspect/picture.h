// All that `ktrc graph` shows of a file.
#pragma once

#include "runtime/base/variables.h"
#include "tools/driver/inspect/diagram.h"

namespace ktrc::driver {

struct Picture {
  /// `bench` is a report of `ktrc bench --json`, or missing. A file with errors is drawn too, without a dataflow.
  Picture(const std::string &file, const rt::Inputs &inputs, const rt::Settings &bench);

  /// One HTML page that needs nothing else.
  std::string page() const;

  Diagram steps;
  /// Of the file and of each that it runs, if that is a transformation that compiles.
  std::vector<Diagram> dataflows;
  bool isJob = false;
  /// What the page tells of each step, operator and value.
  rt::Settings details;
  /// The compiler's, rendered, and the exit code of its first error.
  std::string diagnostics;
  rt::ExitCode failure = rt::Success;
};

} // namespace ktrc::driver
