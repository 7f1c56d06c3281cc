#pragma once

#include "runtime/xml/parser/syntax.h"

#include <array>

namespace ktrc::rt::xml {

/// Reads the names of elements and attributes. In data, each name tends to be followed by the one that followed it last
/// time, and one comparison confirms that sooner than a name can be scanned and hashed.
class NameReader {
public:
  NameReader() {
    for (Known &known : known_)
      known.next = last_;
  }
  NameReader(const NameReader &) = delete;

  /// `context` tells apart the places in which one name has different successors.
  [[gnu::always_inline]] Name read(const char *at, uint64_t context) {
    Known *known = last_->next;
    if ((equalBytes(at, known->bytes) | equalBytes(at + 16, known->bytes + 16) << 16 | known->ignored) != ~0U)
        [[unlikely]]
      known = learn(at, context);
    last_ = known;
    return {at, at + known->localOffset, at + known->size, known->hash};
  }

private:
  struct alignas(64) Known {
    /// A name and the byte that ended it. At first it is not UTF-8, and so matches nothing.
    char bytes[32] = {'\xFF'};
    /// A bit for each of the other bytes.
    uint32_t ignored = 0;
    uint32_t size = 0, localOffset = 0;
    uint64_t hash = 0;
    Known *next;
  };
  static constexpr int indexBits = 9;
  static constexpr size_t longestName = 1 << 16;

  Known *learn(const char *at, uint64_t context);

  std::array<Known, 1 << indexBits> known_;
  Known *last_ = known_.data();
};

} // namespace ktrc::rt::xml
