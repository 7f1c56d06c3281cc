// Values as pieces of a key: bytes that compare, with memcmp, as PDI compares the values. No piece is a prefix of
// another of its type, so pieces may be joined, and inverting one reverses its order.
#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt {
namespace keys {

/// A String's bytes are raised by two, to make room below them for these.
constexpr char nullMark = 0, textEnd = 1;
using Lanes = unsigned char __attribute__((vector_size(16)));

inline char inversion(bool descending) { return descending ? -1 : 0; }

inline void storeBigEndian(char *out, uint64_t word) {
  word = __builtin_bswap64(word);
  std::memcpy(out, &word, sizeof word);
}

/// Never 0. As in Java, -0.0 is below 0.0, and every NaN is the same and above infinity.
inline uint64_t rankOfNumber(double number) {
  const int64_t bits = __builtin_isnan(number) ? INT64_MAX : std::bit_cast<int64_t>(number);
  return bits ^ (bits >> 63 | INT64_MIN);
}
inline double numberOfRank(uint64_t rank) { return std::bit_cast<double>(rank >> 63 ? rank ^ INT64_MIN : ~rank); }

/// Also moves the lead bytes of U+E000 to U+FFFF above those of the other planes, which gives UTF-16's order.
inline Lanes encodeText(Lanes bytes) { return bytes + 2 + (std::bit_cast<Lanes>((bytes | 1) == 0xEF) & 8); }
inline Lanes lowerAscii(Lanes bytes) { return bytes | (std::bit_cast<Lanes>(bytes - 'A' < 26) & 0x20); }

/// Encodes a text of at most 32 bytes with two loads. False if it has to take the general path.
inline bool encodeShortText(char *out, Text text, bool descending, bool ignoresCase) {
  if (text.size() > 2 * sizeof(Lanes) || !canOverread<2 * sizeof(Lanes)>(text.data()))
    return false;
  using SignedLanes = char __attribute__((vector_size(16)));
  uint64_t notAscii = 0;
  for (size_t at : {size_t{0}, sizeof(Lanes)}) {
    Lanes bytes;
    std::memcpy(&bytes, text.data() + at, sizeof bytes);
    notAscii |= static_cast<uint64_t>(__builtin_ia32_pmovmskb128(std::bit_cast<SignedLanes>(bytes))) << at;
    bytes = (ignoresCase ? lowerAscii(bytes) + 2 : encodeText(bytes)) ^ static_cast<uint8_t>(inversion(descending));
    std::memcpy(out + at, &bytes, sizeof bytes);
  }
  return !ignoresCase || (notAscii & ((uint64_t{1} << text.size()) - 1)) == 0;
}

void appendText(TextBuilder &out, Text text, bool descending, bool ignoresCase);

} // namespace keys

namespace fn {

/// A byte for the sign and the length, then the significant bytes.
KTRC_FUNCTION inline void keyOfInteger(TextBuilder &out, std::optional<int64_t> value, bool descending) {
  const int64_t number = value.value_or(0), sign = number >> 63;
  const int size = (71 - __builtin_clzll((number ^ sign) | 1)) / 8;
  char *bytes = out.reserve(9);
  bytes[0] = static_cast<char>((value ? (0x80 + size) ^ sign : keys::nullMark) ^ keys::inversion(descending));
  keys::storeBigEndian(bytes + 1, static_cast<uint64_t>(descending ? ~number : number) << (64 - 8 * size));
  out.advanceTo(bytes + 1 + size);
}

KTRC_FUNCTION inline void keyOfNumber(TextBuilder &out, std::optional<double> value, bool descending) {
  const uint64_t ordered = value ? keys::rankOfNumber(*value) : 0;
  char *bytes = out.reserve(8);
  keys::storeBigEndian(bytes, descending ? ~ordered : ordered);
  out.advanceTo(bytes + 8);
}

KTRC_FUNCTION inline void keyOfBoolean(TextBuilder &out, std::optional<bool> value, bool descending) {
  out.append(static_cast<char>((value ? 1 + *value : keys::nullMark) ^ keys::inversion(descending)));
}

KTRC_FUNCTION inline void keyOfDate(TextBuilder &out, std::optional<Date> value, bool descending) {
  keyOfInteger(out, value ? std::optional(value->milliseconds) : std::nullopt, descending);
}

KTRC_FUNCTION inline void keyOfTimestamp(TextBuilder &out, std::optional<Timestamp> value, bool descending) {
  keyOfInteger(out, value ? std::optional(value->seconds) : std::nullopt, descending);
  keyOfInteger(out, value ? value->nanoseconds : 0, descending);
}

KTRC_FUNCTION inline void keyOfString(TextBuilder &out, std::optional<Text> value, bool descending, bool ignoresCase,
                                      bool emptyIsNull) {
  const Text text = value.value_or(Text());
  char *bytes = out.reserve(TextBuilder::slack);
  if (keys::encodeShortText(bytes, text, descending, ignoresCase)) [[likely]]
    out.advanceTo(bytes + text.size());
  else if (!text.empty())
    keys::appendText(out, text, descending, ignoresCase);
  out.append(static_cast<char>((value || emptyIsNull ? keys::textEnd : keys::nullMark) ^ keys::inversion(descending)));
}

/// By value, so 1.5 and 1.50 are alike.
KTRC_FUNCTION void keyOfBigNumber(TextBuilder &out, std::optional<BigNumber> value, bool descending);
/// Tells apart the BigNumbers that are equal in value.
KTRC_FUNCTION void keyOfScale(TextBuilder &out, BigNumber value);
/// By length, then by signed bytes.
KTRC_FUNCTION void keyOfBinary(TextBuilder &out, std::optional<Binary> value, bool descending);

/// Good for equality only: the text, then a byte that UTF-8 never uses.
KTRC_FUNCTION inline void identityOfString(TextBuilder &out, std::optional<Text> value, bool emptyIsNull) {
  const Text text = value.value_or(Text());
  char *end = TextBuilder::copyWithSlack(out.reserve(text.size() + 1), text);
  *end = value || emptyIsNull ? '\xFF' : '\xFE';
  out.advanceTo(end + 1);
}

} // namespace fn
} // namespace ktrc::rt
