// Finds where to cut a long array, without validating it: every byte is parsed later.
#pragma once

#include "runtime/value/value.h"

#include <string>
#include <vector>

namespace ktrc::rt::json {

/// The offset after the `[` of the array that the member names lead to, if it starts in the text.
std::optional<size_t> findArray(Text text, const std::vector<std::string> &names);

struct Cut {
  /// The offset of the array's `]`, or else after the last whole object or array in it, or else 0.
  size_t offset = 0;
  bool endsArray = false;
};

/// The text starts between two elements. 64 bytes must be readable after it.
Cut findCut(Text text);

} // namespace ktrc::rt::json
