// Look-ups in tables of constants.
#pragma once

#include "runtime/value/function.h"

#include <memory>

namespace ktrc::rt {

/// Settings: `from` and `to`, lists of as many texts. Of equal keys the last counts.
class TextMap {
public:
  TextMap(const Settings &settings, const Site &site);
  ~TextMap();
  /// Null if there is none.
  const Text *find(Text key) const;

private:
  struct Table;
  std::unique_ptr<Table> table_;
};

/// Settings: `ranges`, a list of {from, below, name}, whose bounds are as Java writes doubles.
struct NamedRanges {
  NamedRanges(const Settings &settings, const Site &site);

  /// All bounds in order, and the names that apply before the first, from each to the next, and after the last.
  std::vector<double> bounds;
  std::vector<std::string> names;
};

namespace fn {

KTRC_FUNCTION inline std::optional<Text> mapText(Text key, const TextMap &map) {
  const Text *value = map.find(key);
  return value ? std::optional(*value) : std::nullopt;
}

/// The names of the ranges that hold the value, with commas between them, or null if there are none.
KTRC_FUNCTION inline std::optional<Text> rangeNames(double value, const NamedRanges &ranges) {
  // Counting has no branch to mispredict, as a search would.
  size_t passed = 0;
  for (double bound : ranges.bounds)
    passed += bound <= value;
  const Text names = ranges.names[passed];
  return names.empty() ? std::nullopt : std::optional(names);
}

} // namespace fn
} // namespace ktrc::rt
