// Keys spend most of their bits on what all of them share: a prefix, the upper half of each digit, the high bytes of
// numbers. A digest is the bits that do vary, squeezed into one word that orders as the keys do.
#pragma once

#include "runtime/memory/key_head.h"

namespace ktrc::rt::sort {

/// Which bits vary among the heads of some keys.
struct Variation {
  void add(Text key) {
    const KeyHead head(key);
    merge({head, complement(head), key.size()});
  }
  void merge(const Variation &other) {
    ones.low |= other.ones.low, ones.high |= other.ones.high;
    zeros.low |= other.zeros.low, zeros.high |= other.zeros.high;
    longest = std::max(longest, other.longest);
  }
  static KeyHead complement(KeyHead head) { return head.low = ~head.low, head.high = ~head.high, head; }

  /// The bits that are 1 in some key, and those that are 0 in some key.
  KeyHead ones, zeros;
  size_t longest = 0;
};

class Digester {
public:
  explicit Digester(const Variation &variation);

  uint64_t operator()(Text key) const {
    const auto words = std::bit_cast<std::array<uint64_t, 4>>(KeyHead(key));
    uint64_t digest = 0;
    for (size_t i = 0; i < count_; ++i)
      digest |= std::rotl(__builtin_bswap64(words[moves_[i].word]), moves_[i].rotation) & moves_[i].mask;
    return digest;
  }
  /// Keys with equal digests agree in this many bytes.
  size_t bytesCovered() const { return bytesCovered_; }

private:
  /// Takes adjacent bits from a word of the key to their place in the digest.
  struct Move {
    uint64_t mask;
    int word, rotation;
  };

  std::array<Move, KeyHead::size> moves_;
  size_t count_ = 0, bytesCovered_ = 0;
};

} // namespace ktrc::rt::sort
