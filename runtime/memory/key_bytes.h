// Hashing and comparing the keys that functions/keys.h makes. Most are short, and take no branch on their length.
#pragma once

#include "runtime/value/text_builder.h"

#include <algorithm>

namespace ktrc::rt {

/// The first eight bytes, little-endian, with zeros after the end.
inline uint64_t leadingWord(Text key) {
  uint64_t word = 0;
  if (canOverread<sizeof word>(key.data())) [[likely]] {
    std::memcpy(&word, key.data(), sizeof word);
    const size_t halfExcess = 32 - 4 * std::min(key.size(), sizeof word);
    return word & ~uint64_t{0} >> halfExcess >> halfExcess;
  }
  key.copy(reinterpret_cast<char *>(&word), sizeof word);
  return word;
}

inline uint64_t hashKey(Text key) {
  const auto mix = [](uint64_t word) {
    const __uint128_t product = static_cast<__uint128_t>(word) * 0x9E3779B97F4A7C15;
    return static_cast<uint64_t>(product ^ product >> 64);
  };
  uint64_t hash = mix(leadingWord(key) ^ 0x243F6A8885A308D3);
  for (size_t at = sizeof hash; at < key.size(); at += sizeof hash) {
    uint64_t word;
    std::memcpy(&word, key.data() + std::min(at, key.size() - sizeof word), sizeof word);
    hash = mix(hash ^ word);
  }
  return mix(hash + key.size());
}

inline bool sameKey(Text a, Text b) {
  return a.size() <= sizeof(uint64_t) ? a.size() == b.size() && leadingWord(a) == leadingWord(b) : a == b;
}

/// As memcmp, for keys of which neither is a proper prefix of the other.
inline int compareKeys(Text a, Text b) {
  const uint64_t x = __builtin_bswap64(leadingWord(a)), y = __builtin_bswap64(leadingWord(b));
  return x != y || a.size() <= sizeof x ? (x > y) - (x < y) : a.compare(b);
}

} // namespace ktrc::rt
