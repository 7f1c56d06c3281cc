// Messages about source files, in Clang's form.
#pragma once

#include "runtime/base/error.h"

namespace ktrc::ir {

struct Position {
  std::string file;
  /// From 1; 0 if unknown.
  int line = 0, column = 0;
};

struct Diagnostic {
  enum Severity : uint8_t { Remark, Warning, Error };
  Severity severity;
  Position position;
  std::string message;
  rt::ExitCode code = rt::CannotPrepare;

  /// With the source line and a caret under the column.
  std::string render() const;
};

/// Thrown for a fault in the user's source. An assertion, in contrast, means a fault in ktrc.
struct CompileError {
  Diagnostic diagnostic;
};

/// "; did you mean 'X'?" if a candidate is close to the name, or else "".
std::string suggestion(std::string_view name, const std::vector<std::string> &candidates);

} // namespace ktrc::ir
