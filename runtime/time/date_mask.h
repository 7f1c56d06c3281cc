// The syntax of java.text.SimpleDateFormat's masks.
#pragma once

#include "runtime/value/value.h"

#include <algorithm>
#include <string>
#include <vector>

namespace ktrc::rt {

/// A run of one pattern letter, or literal text.
struct MaskPart {
  /// Stands for `S` where it is a decimal fraction of a second, and not a count of milliseconds.
  static constexpr char fraction = 'f';

  /// NUL for literal text.
  char letter = 0;
  int count = 0;
  std::string literal;

  bool isOneOf(Text letters) const { return std::count(letters.begin(), letters.end(), letter) > 0; }
  bool isMonthName() const { return isOneOf("ML") && count >= 3; }
};

/// A malformed mask is an Error.
std::vector<MaskPart> splitDateMask(Text mask, bool forTimestamp);

} // namespace ktrc::rt
