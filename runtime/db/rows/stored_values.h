// Fields beside values that a table holds, whose types are known only when the statement is prepared.
#pragma once

#include "runtime/value/text_builder.h"

#include <unordered_map>

namespace ktrc::rt::db {

struct TypedValue {
  Type type;
  Value value;
};

/// Whether they are equal as PDI compares them: the right takes the type of the left, but no number is narrowed.
/// Nothing if it cannot take that type.
std::optional<bool> areEqual(TypedValue left, TypedValue right, bool emptyIsNull);
/// Of a key or a count, whichever numeric type its column has.
std::optional<int64_t> integerOf(TypedValue number);
/// PDI's hash of a field, from Java's hashCode.
int32_t hashOf(TypedValue field);

/// What is known about keys. Its users clear it when it is full.
template <class T>
class KeyCache {
public:
  /// The entry, which stays where it is, and whether it is new.
  std::pair<T *, bool> operator[](Text key) {
    if (const auto found = entries_.find(key); found != entries_.end())
      return {&found->second, false};
    return {&entries_[text.copy(key)], true};
  }
  bool isFull() const { return text.footprint() + entries_.size() * (sizeof(T) + 48) > size_t{32} << 20; }
  void clear() { entries_.clear(), text.clear(); }

  /// Holds the keys, and any bytes that the entries need.
  TextBuilder text;

private:
  std::unordered_map<Text, T> entries_;
};

} // namespace ktrc::rt::db
