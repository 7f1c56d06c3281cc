// Hashing and comparing the keys that functions/keys.h makes. Most are short, and take no branch on their length.
#pragma once

#include "runtime/value/text_builder.h"

#include <algorithm>

namespace ktrc::rt {

inline uint64_t wordAt(const char *bytes) {
  uint64_t word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// The bits of a key's first word that belong to it.
inline uint64_t leadingMask(size_t size) {
  static constexpr uint64_t onesThenZeros[] = {UINT64_MAX, 0};
  return wordAt(reinterpret_cast<const char *>(onesThenZeros + 1) - std::min(size, sizeof(uint64_t)));
}

[[gnu::cold, gnu::noinline]] inline uint64_t leadingWordAtEndOfPage(Text key) {
  uint64_t word = 0;
  key.copy(reinterpret_cast<char *>(&word), sizeof word);
  return word;
}

/// The first eight bytes, little-endian, with zeros after the end.
inline uint64_t leadingWord(Text key) {
  return canOverread<sizeof(uint64_t)>(key.data()) ? wordAt(key.data()) & leadingMask(key.size())
                                                   : leadingWordAtEndOfPage(key);
}

inline uint64_t hashKey(Text key, uint64_t leadingWord) {
  const auto mix = [](uint64_t word) {
    const __uint128_t product = static_cast<__uint128_t>(word) * 0x9E3779B97F4A7C15;
    return static_cast<uint64_t>(product ^ product >> 64);
  };
  uint64_t hash = mix(leadingWord ^ 0x243F6A8885A308D3);
  for (size_t at = sizeof hash; at < key.size(); at += sizeof hash)
    hash = mix(hash ^ wordAt(key.data() + std::min(at, key.size() - sizeof hash)));
  return mix(hash + key.size());
}
inline uint64_t hashKey(Text key) { return hashKey(key, leadingWord(key)); }

inline bool sameKey(Text a, Text b) {
  return a.size() <= sizeof(uint64_t) ? a.size() == b.size() && leadingWord(a) == leadingWord(b) : a == b;
}

/// A key that is compared more than once. Of two that are compared, neither may be a proper prefix of the other.
struct OrderedKey {
  explicit OrderedKey(Text key) : bytes(key), word(__builtin_bswap64(leadingWord(key))) {}

  bool operator==(const OrderedKey &other) const {
    return word == other.word && (bytes.size() <= sizeof word || bytes == other.bytes);
  }
  bool operator<(const OrderedKey &other) const {
    return word == other.word && bytes.size() > sizeof word ? bytes < other.bytes : word < other.word;
  }

  Text bytes;
  uint64_t word;
};

} // namespace ktrc::rt
