// PDI's comparisons. An order is -1, 0 or 1, and null comes before every value.
#pragma once

#include "runtime/value/function.h"

#include <unordered_set>

namespace ktrc::rt {

/// Settings: `items`.
struct TextSet {
  TextSet(const Settings &settings, const Site &site);
  bool contains(Text text) const;

  std::unordered_set<Text> items;
};

/// The items of an IN LIST condition: split at semicolons that no backslash precedes, then with backslashes removed.
std::vector<std::string> splitList(Text list);

template <class T, class Key>
int64_t compareBy(const std::optional<T> &a, const std::optional<T> &b, Key key) {
  if (!a || !b) [[unlikely]]
    return int64_t{a.has_value()} - b.has_value();
  return int64_t{key(*a) > key(*b)} - (key(*a) < key(*b));
}

namespace fn {

KTRC_FUNCTION inline int64_t compareBooleans(std::optional<bool> a, std::optional<bool> b) {
  return compareBy(a, b, [](bool value) { return value; });
}

KTRC_FUNCTION inline int64_t compareIntegers(std::optional<int64_t> a, std::optional<int64_t> b) {
  return compareBy(a, b, [](int64_t value) { return value; });
}

/// Java's total order: -0.0 is below 0.0, and NaN is above all and equal to itself.
KTRC_FUNCTION inline int64_t compareNumbers(std::optional<double> a, std::optional<double> b) {
  return compareBy(a, b, [](double value) {
    const auto bits = std::bit_cast<int64_t>(value);
    return value != value ? INT64_MAX : bits ^ (bits >> 63 & INT64_MAX);
  });
}

KTRC_FUNCTION inline int64_t compareDates(std::optional<Date> a, std::optional<Date> b) {
  return compareBy(a, b, [](Date value) { return value.milliseconds; });
}

KTRC_FUNCTION inline int64_t compareTimestamps(std::optional<Timestamp> a, std::optional<Timestamp> b) {
  return compareBy(a, b, [](Timestamp value) { return std::pair(value.seconds, value.nanoseconds); });
}

/// By length, then as signed bytes.
KTRC_FUNCTION int64_t compareBinaries(std::optional<Binary> a, std::optional<Binary> b);
KTRC_FUNCTION inline int64_t compareKeys(Binary a, Binary b) { return (a.bytes > b.bytes) - (a.bytes < b.bytes); }
/// By UTF-16 unit.
KTRC_FUNCTION int64_t compareTexts(std::optional<Text> a, std::optional<Text> b);

/// Null and the empty text are equal.
KTRC_FUNCTION inline bool sameText(std::optional<Text> a, std::optional<Text> b) {
  return a.value_or(Text()) == b.value_or(Text());
}

KTRC_FUNCTION inline bool isEqual(int64_t order) { return order == 0; }
KTRC_FUNCTION inline bool isLess(int64_t order) { return order < 0; }
KTRC_FUNCTION inline bool isGreater(int64_t order) { return order > 0; }
KTRC_FUNCTION inline int64_t reversed(int64_t order) { return -order; }

KTRC_FUNCTION inline bool contains(Text text, Text part) { return text.contains(part); }
KTRC_FUNCTION inline bool startsWith(Text text, Text start) { return text.starts_with(start); }
KTRC_FUNCTION inline bool endsWith(Text text, Text end) { return text.ends_with(end); }
/// `%` is any run of characters and `?` is one, within a line.
KTRC_FUNCTION bool like(Text text, Text pattern);
KTRC_FUNCTION inline bool inSet(Text text, const TextSet &set) { return set.contains(text); }
KTRC_FUNCTION bool inList(Text text, Text list);

} // namespace fn
} // namespace ktrc::rt
