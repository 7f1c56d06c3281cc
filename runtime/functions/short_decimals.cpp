#include "runtime/functions/short_decimals.h"

namespace ktrc::rt::short_decimal {

std::optional<int64_t> atAnyScale(double value) {
  // If any scale serves, the largest that leaves 15 digits does.
  int64_t scale = mostScale;
  while (scale > 0 && !(__builtin_fabs(value) * powersOfTen[scale] < 1e15))
    --scale;
  const std::optional<int64_t> longest = atScale(value, scale);
  if (!longest)
    return std::nullopt;
  int64_t digits = digitsOf(*longest);
  for (; scale > 0 && digits % 10 == 0; --scale)
    digits /= 10;
  return digits << scaleBits | scale;
}

} // namespace ktrc::rt::short_decimal
