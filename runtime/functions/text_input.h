// What the steps that read text files do with a cell, beyond converting it.
#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt::fn {

/// The message of the failure that a `try` has just caught.
KTRC_EFFECT inline Text caughtFailure(Frame &frame) { return frame.text.copy(frame.message); }

KTRC_FUNCTION inline int64_t countIf(int64_t count, bool condition) { return count + condition; }

KTRC_FUNCTION inline std::optional<Text> nullIfExactly(Text text, Text marker) {
  return text == marker ? std::nullopt : std::optional(text);
}

} // namespace ktrc::rt::fn
