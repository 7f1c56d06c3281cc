// The parts of a text, found once and then read one by one.
#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt {

/// The parts are a Binary: a copy of the text, then a span of it for each part, and last
/// their number. It holds no pointers, so it can be stored like any other value.
class Parts {
public:
  struct Span {
    static constexpr uint32_t absent = UINT32_MAX;
    uint32_t begin, size;
  };

  explicit Parts(Binary parts) : bytes_(parts.bytes) {}

  size_t size() const { return read<uint32_t>(0); }
  std::optional<Text> operator[](size_t index) const {
    const Span span = read<Span>(sizeof(uint32_t) + (size() - 1 - index) * sizeof(Span));
    return span.begin == Span::absent ? std::nullopt : std::optional(Text(bytes_.data() + span.begin, span.size));
  }

private:
  template <class T>
  T read(size_t bytesAfter) const {
    T value;
    std::memcpy(&value, bytes_.end() - bytesAfter - sizeof value, sizeof value);
    return value;
  }

  Text bytes_;
};

class PartsBuilder {
public:
  PartsBuilder(TextBuilder &out, Text text);

  /// The part is a view of the text.
  void add(std::optional<Text> part) {
    write(part ? Parts::Span{static_cast<uint32_t>(part->data() - text_.data()), static_cast<uint32_t>(part->size())}
               : Parts::Span{Parts::Span::absent, 0});
    ++count_;
  }
  /// Adds a part without the first and the last occurrence in it of a mark, if it has two.
  void addUnenclosed(Text part, Text mark);
  Binary finish() {
    write(count_);
    return {out_.current()};
  }

private:
  template <class T>
  void write(T value) {
    char *end = out_.reserve(sizeof value);
    std::memcpy(end, &value, sizeof value);
    out_.advanceTo(end + sizeof value);
  }

  TextBuilder &out_;
  Text text_;
  uint32_t count_ = 0;
};

namespace fn {

/// Both drop empty parts at the end, and take an empty delimiter to occur nowhere.
KTRC_FUNCTION Binary splitParts(Frame &frame, Text text, Text delimiter);
/// A delimiter between two enclosures is data, and so is an enclosure that is never closed.
KTRC_FUNCTION Binary splitEnclosedParts(Frame &frame, Text text, Text delimiter, Text enclosure, bool removesEnclosure);

/// Null beyond the last part.
KTRC_FUNCTION inline std::optional<Text> partAt(Binary parts, int64_t index) {
  return static_cast<size_t>(index) < Parts(parts).size() ? Parts(parts)[index] : std::nullopt;
}
/// The first part that starts with the prefix.
KTRC_FUNCTION std::optional<Text> partWithPrefix(Binary parts, Text prefix, bool removesPrefix);

} // namespace fn
} // namespace ktrc::rt
