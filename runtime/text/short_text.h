// Most fields are a few ASCII characters. One vector holds them, and needs no loop or branch on their length.
#pragma once

#include "runtime/text/unicode.h"

namespace ktrc::rt {

class ShortText {
public:
  static constexpr size_t capacity = 32;
  static_assert(capacity <= TextBuilder::slack);

  using Bytes = char __attribute__((vector_size(capacity / 2)));

  static uint32_t topBits(auto bytes) { return __builtin_ia32_pmovmskb128(Bytes(bytes)); }

  /// Loads the text, unless it is long or at the end of a page.
  bool load(Text text) {
    if (text.size() > capacity || !canOverread<capacity>(text.data())) [[unlikely]]
      return false;
    std::memcpy(halves_, text.data(), capacity);
    size_ = text.size();
    return true;
  }
  bool loadAscii(Text text) {
    return load(text) && select([](Bytes bytes) { return bytes; }) == 0;
  }

  /// The top bits of what `test` gives for the text's bytes.
  template <class Test>
  uint32_t select(Test test) const {
    const uint32_t low = topBits(test(halves_[0]));
    const uint32_t high = topBits(test(halves_[1]));
    return (low | high << 16) & ((uint64_t{1} << size_) - 1);
  }

  /// A bit for each byte of the text that, with `ignoredBits` set, is equal to this one.
  uint32_t positionsOf(char byte, char ignoredBits = 0) const {
    return select([=](Bytes bytes) { return (bytes | ignoredBits) == byte; });
  }

  void appendTo(TextBuilder &out) const {
    char *place = out.reserve(size_);
    std::memcpy(place, halves_, capacity);
    out.advanceTo(place + size_);
  }
  /// Appends the text with the 26 letters from `first` on put in the other case.
  void appendSwitchingCase(TextBuilder &out, char first) const {
    char *place = out.reserve(size_);
    for (size_t half = 0; half < 2; ++half) {
      const Bytes bytes = halves_[half];
      const Bytes switched = bytes ^ ((bytes >= first) & (bytes <= static_cast<char>(first + 25)) & 0x20);
      std::memcpy(place + half * sizeof(Bytes), &switched, sizeof(Bytes));
    }
    out.advanceTo(place + size_);
  }

private:
  Bytes halves_[2];
  size_t size_;
};

/// Text::find, without a call where one byte is sought in a short text.
inline size_t findInText(Text text, Text sought) {
  ShortText held;
  if (sought.size() != 1 || !held.load(text))
    return text.find(sought);
  const uint32_t positions = held.positionsOf(sought[0]);
  return positions ? std::countr_zero(positions) : Text::npos;
}

} // namespace ktrc::rt
