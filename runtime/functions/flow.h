// Functions for the steps that count, choose and check rows.
#pragma once

#include "runtime/value/function.h"

#include <algorithm>

namespace ktrc::rt {

/// Line numbers such as "1,4..6". Settings: `text`, which may hold variables.
struct LineRanges {
  LineRanges(const Settings &settings, const Site &site);

  struct Range {
    int64_t first, last;
  };
  /// Ascending and disjoint.
  std::vector<Range> ranges;
};

namespace fn {

KTRC_FUNCTION inline int64_t successor(int64_t count) { return count + 1; }

/// Null unless the text is a whole number of 32 bits.
KTRC_FUNCTION std::optional<int64_t> settingAsInteger(Text text);

KTRC_FUNCTION inline bool inLineRanges(int64_t line, const LineRanges &lines) {
  const auto range = std::ranges::lower_bound(lines.ranges, line, {}, &LineRanges::Range::last);
  return range != lines.ranges.end() && range->first <= line;
}

KTRC_FUNCTION inline bool isAsciiDigits(Text text) {
  return std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

} // namespace fn
} // namespace ktrc::rt
