#include "runtime/sort/digest.h"

namespace ktrc::rt::sort {

Digester::Digester(const Variation &variation) {
  using Bytes = std::array<uint8_t, KeyHead::size>;
  const auto ones = std::bit_cast<Bytes>(variation.ones), zeros = std::bit_cast<Bytes>(variation.zeros);
  for (int room = 64; bytesCovered_ < KeyHead::size; ++bytesCovered_) {
    const uint8_t varying = ones[bytesCovered_] & zeros[bytesCovered_];
    if (!varying)
      continue;
    const int lowest = std::countr_zero(varying), width = std::bit_width(varying) - lowest;
    if (width > room)
      return;
    room -= width;
    const int byte = static_cast<int>(bytesCovered_), from = 56 - byte % 8 * 8 + lowest;
    const Move move{((uint64_t{1} << width) - 1) << room, byte / 8, (room - from) & 63};
    if (count_ > 0 && moves_[count_ - 1].word == move.word && moves_[count_ - 1].rotation == move.rotation)
      moves_[count_ - 1].mask |= move.mask;
    else
      moves_[count_++] = move;
  }
}

} // namespace ktrc::rt::sort
