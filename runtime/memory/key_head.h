#pragma once

#include "runtime/value/text_builder.h"

#include <algorithm>
#include <array>

namespace ktrc::rt {

/// The first 32 bytes of a key, padded with zeros. As no key is a prefix of another, padding never makes two alike.
struct KeyHead {
  using Words = uint64_t __attribute__((vector_size(16)));
  static constexpr size_t size = 32;

  KeyHead() = default;
  explicit KeyHead(std::string_view key) {
    const size_t kept = std::min(key.size(), size);
    if (canOverread<size>(key.data())) [[likely]] {
      static constexpr std::array<int64_t, 8> onesThenZeros = {-1, -1, -1, -1};
      const char *mask = reinterpret_cast<const char *>(onesThenZeros.data()) + size - kept;
      low = load(key.data()) & load(mask);
      high = load(key.data() + sizeof low) & load(mask + sizeof low);
    } else {
      std::array<char, size> bytes{};
      key.copy(bytes.data(), kept);
      low = load(bytes.data());
      high = load(bytes.data() + sizeof low);
    }
  }

  bool operator==(const KeyHead &other) const {
    const Words difference = (low ^ other.low) | (high ^ other.high);
    return (difference[0] | difference[1]) == 0;
  }

  Words low{}, high{};

private:
  static Words load(const char *bytes) {
    Words words;
    std::memcpy(&words, bytes, sizeof words);
    return words;
  }
};

} // namespace ktrc::rt
