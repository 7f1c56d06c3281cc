#pragma once

#include "runtime/base/strings.h"

#include <stdexcept>

namespace ktrc::rt {

/// Pan's exit codes.
enum ExitCode : int {
  Success = 0,
  ProcessingFailed = 1,
  UnexpectedError = 2,
  CannotPrepare = 3,
  VersionShown = 6,
  CannotLoad = 7,
  StepUnavailable = 8,
  Usage = 9,
};

/// A fault in the user's settings, data or environment. Whoever catches it adds the step.
class [[nodiscard]] Error : public std::runtime_error {
public:
  template <class... Pieces>
  explicit Error(MessagePiece first, const Pieces &...rest) : std::runtime_error(cat(first, rest...)) {}
};

/// "cannot ACTION 'PATH': " and the text of errno.
Error systemError(std::string_view action, std::string_view path);

} // namespace ktrc::rt
