// PDI's remainder partitioner. Which partition gets a row shows in the output, so the hashes are Java's.
#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt::fn {

KTRC_FUNCTION inline int64_t remainderPartition(int64_t hash, int64_t partitions) {
  const auto bits = static_cast<uint64_t>(hash);
  return static_cast<int64_t>((hash < 0 ? -bits : bits) % partitions);
}

/// Long.hashCode.
inline int64_t foldedToInt(int64_t bits) { return static_cast<int32_t>(bits ^ bits >> 32); }

KTRC_FUNCTION inline int64_t numberHash(double value) {
  return foldedToInt(value == value ? std::bit_cast<int64_t>(value) : 0x7ff8'0000'0000'0000);
}
KTRC_FUNCTION inline int64_t dateHash(Date value) { return foldedToInt(value.milliseconds); }
KTRC_FUNCTION inline int64_t timestampHash(Timestamp value) {
  return foldedToInt(value.seconds * 1000 + value.nanoseconds / 1'000'000);
}
KTRC_FUNCTION int64_t binaryHash(Binary value);
KTRC_FUNCTION int64_t bigNumberHash(BigNumber value);

} // namespace ktrc::rt::fn
