#include "runtime/functions/partitions.h"

#include "runtime/value/big_number.h"

namespace ktrc::rt::fn {

int64_t binaryHash(Binary value) {
  uint32_t hash = 1;
  for (char byte : value.bytes)
    hash = 31 * hash + static_cast<signed char>(byte);
  return static_cast<int32_t>(hash);
}

/// The 32-bit words of the magnitude are the digits of a number in base 31, which then takes the sign and the scale.
int64_t bigNumberHash(BigNumber value) {
  const Text unscaled = value.bytes.substr(sizeof(int32_t));
  const bool isNegative = big::sign(value) < 0;
  const uint32_t fill = isNegative ? ~0U : 0;
  uint32_t hash = 0, weight = 1;
  bool carries = isNegative;
  for (size_t at = 0; at <= unscaled.size(); at += sizeof(uint32_t), weight *= 31) {
    uint32_t word = fill;
    unscaled.copy(reinterpret_cast<char *>(&word), sizeof word, at);
    word = (word ^ fill) + carries;
    carries &= word == 0;
    hash += word * weight;
  }
  return static_cast<int32_t>(31 * (isNegative ? -hash : hash) + big::scale(value));
}

} // namespace ktrc::rt::fn
