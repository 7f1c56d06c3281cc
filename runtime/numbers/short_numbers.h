// Reads and writes the numbers that most data holds, without a branch on their length. Each routine may decline, and
// the general ones of number_mask.h stand behind them. With a constant mask all tests of it fold away.
#pragma once

#include "runtime/numbers/number_mask.h"

#include <smmintrin.h>

namespace ktrc::rt {

/// Up to 16 digits, of which `decimals` follow the point.
struct ShortNumber {
  uint64_t digits;
  unsigned decimals;
  bool negative;

  int64_t integer() const { return static_cast<int64_t>((digits ^ -uint64_t{negative}) + negative); }
  /// With decimals both operands are exact, so the quotient is correctly rounded.
  double number() const {
    const double magnitude = static_cast<double>(static_cast<int64_t>(digits)) / powersOfTen[decimals];
    return std::bit_cast<double>(std::bit_cast<uint64_t>(magnitude) | uint64_t{negative} << 63);
  }
};

/// Reads up to 16 bytes: a minus sign or none, then digits, among which may be one decimal symbol.
template <bool AllowsPoint>
[[gnu::always_inline]] inline bool readShort(Text text, const NumberMask &mask, ShortNumber &number) {
  if (!mask.hasPlainSigns || !mask.hasPlainSymbols)
    return false;
  if (text.size() > 16 || !canOverread<16>(text.data())) [[unlikely]]
    return false;
  const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i *>(text.data()));
  const __m128i values = _mm_sub_epi8(bytes, _mm_set1_epi8('0'));
  const auto size = static_cast<unsigned>(text.size());
  const unsigned negative = text.data()[0] == '-', end = 1U << size, magnitude = end - 1 - negative;
  const unsigned digits = magnitude & _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_min_epu8(values, _mm_set1_epi8(9)), values));
  unsigned point = size, last = size;
  if constexpr (AllowsPoint) {
    point = __builtin_ctz(end | _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(mask.decimal.bytes[0]))));
    last -= point < size;
  }
  if ((digits != (magnitude & ~(1U << point))) | (last <= negative)) [[unlikely]]
    return false;

  // Moves the digits to the right end and closes the gap of the point. A negative index gives 0, and so does the sign.
  __m128i from = _mm_add_epi8(_mm_setr_epi8(-16, -15, -14, -13, -12, -11, -10, -9, -8, -7, -6, -5, -4, -3, -2, -1),
                              _mm_set1_epi8(static_cast<char>(last)));
  if constexpr (AllowsPoint)
    from = _mm_sub_epi8(from, _mm_cmpgt_epi8(from, _mm_set1_epi8(static_cast<char>(point - 1))));
  const __m128i ones = _mm_shuffle_epi8(_mm_max_epi8(values, _mm_setzero_si128()), from);
  const __m128i fours = _mm_madd_epi16(_mm_maddubs_epi16(ones, _mm_set1_epi16(0x010A)), _mm_set1_epi32(0x00010064));
  const uint64_t eights = _mm_cvtsi128_si64(_mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(0x00012710)));
  number = {(eights & UINT32_MAX) * 100'000'000 + (eights >> 32), last - point, negative != 0};
  return true;
}

inline constexpr uint64_t asciiZeros = 0x3030'3030'3030'3030;

/// The eight digits of a value below 10^8, as bytes from 0 to 9 with the first in the lowest.
inline uint64_t spreadDigits(uint64_t value) {
  const uint64_t high = value * 109'951'163 >> 40;
  const uint64_t fours = (value << 32) - high * ((uint64_t{10'000} << 32) - 1);
  const uint64_t hundreds = (fours * 10'486 >> 20) & 0x0000'007F'0000'007F;
  const uint64_t twos = (fours << 16) - hundreds * ((100 << 16) - 1);
  const uint64_t tens = (twos * 103 >> 10) & 0x000F'000F'000F'000F;
  return (twos << 8) - tens * ((10 << 8) - 1);
}

/// Writes the last of eight spread digits: at least `least`, which is from 1 to 8, and all that are significant.
inline char *putDigits(char *out, uint64_t spread, int least) {
  const int skippedBits = __builtin_ctzll(spread | uint64_t{1} << (64 - 8 * least)) & 56;
  const uint64_t text = (spread | asciiZeros) >> skippedBits;
  std::memcpy(out, &text, 8);
  return out + 8 - skippedBits / 8;
}

/// As putDigits, with a symbol before each group of three.
inline char *putGroupedDigits(char *out, uint64_t spread, int least, char symbol) {
  const int skipped = __builtin_ctzll(spread | uint64_t{1} << (64 - 8 * least)) / 8;
  const int skippedBytes = skipped + (skipped + 1) / 3;
  const __m128i source = _mm_set_epi64x(symbol, static_cast<int64_t>(spread | asciiZeros));
  static constexpr char order[32] = {0, 1, 8, 2, 3, 4, 8, 5, 6, 7};
  const __m128i text =
      _mm_shuffle_epi8(source, _mm_loadu_si128(reinterpret_cast<const __m128i *>(order + skippedBytes)));
  _mm_storeu_si128(reinterpret_cast<__m128i *>(out), text);
  return out + 10 - skippedBytes;
}

/// Writes a number whose `fraction` has `decimals` digits.
[[gnu::always_inline]] inline bool writeShort(TextBuilder &out, bool negative, uint64_t whole, uint64_t fraction,
                                              int decimals, const NumberMask &mask) {
  constexpr uint64_t eightDigits = 100'000'000;
  if (!mask.isShort)
    return false;
  if (whole >= (mask.groupSize > 0 ? eightDigits : eightDigits * eightDigits)) [[unlikely]]
    return false;
  char *end = out.reserve(48);
  const auto putAffix = [&](const PlanText<127>(&affixes)[2]) {
    if (!mask.hasPlainSigns)
      std::memcpy(end, affixes[negative].bytes, 8), end += affixes[negative].size;
  };
  *end = '-';
  end += negative & mask.hasPlainSigns;
  putAffix(mask.prefix);

  const int least = mask.leastIntegerDigits > 1 ? mask.leastIntegerDigits : 1;
  if (mask.groupSize > 0) {
    end = putGroupedDigits(end, spreadDigits(whole), least, mask.grouping.bytes[0]);
  } else if (whole < eightDigits && least <= 8) {
    end = putDigits(end, spreadDigits(whole), least);
  } else {
    end = putDigits(end, spreadDigits(whole / eightDigits), least > 8 ? least - 8 : 1);
    end = putDigits(end, spreadDigits(whole % eightDigits), 8);
  }

  if (decimals > 0) {
    const uint64_t tenths = fraction * 103 >> 10;
    const uint64_t spread = decimals == 1   ? fraction
                            : decimals == 2 ? (fraction << 8) - tenths * ((10 << 8) - 1)
                                            : spreadDigits(fraction) >> (64 - 8 * decimals);
    // A mask such as #.00 drops a lone zero before the point.
    end -= mask.leastIntegerDigits == 0 && whole == 0 && (mask.leastDecimals > 0 || fraction > 0);
    const uint64_t text = (spread | asciiZeros) << 8 | static_cast<uint8_t>(mask.decimal.bytes[0]);
    std::memcpy(end, &text, 8);
    const uint64_t required = uint64_t{1} << 8 * mask.leastDecimals;
    const int shown = mask.leastDecimals == decimals ? decimals : (63 - __builtin_clzll(spread << 8 | required)) / 8;
    end += shown + (mask.leastDecimals > 0 || shown > 0);
  }
  putAffix(mask.suffix);
  out.advanceTo(end);
  return true;
}

[[gnu::always_inline]] inline bool writeShort(TextBuilder &out, int64_t value, const NumberMask &mask) {
  return writeShort(out, value < 0, value < 0 ? -static_cast<uint64_t>(value) : value, 0, mask.leastDecimals, mask);
}

/// Writes a decimal number that needs no rounding.
inline bool writeShort(TextBuilder &out, int64_t unscaled, int scale, const NumberMask &mask) {
  if (scale < 0 || scale > mask.mostDecimals || scale > shortDecimals || !mask.isShort)
    return false;
  const auto tenTo = [](int power) { return static_cast<uint64_t>(powersOfTen[power]); };
  const uint64_t digits = unscaled < 0 ? -static_cast<uint64_t>(unscaled) : unscaled;
  const int decimals = scale > mask.leastDecimals ? scale : mask.leastDecimals;
  return writeShort(out, unscaled < 0, digits / tenTo(scale), digits % tenTo(scale) * tenTo(decimals - scale), decimals,
                    mask);
}

[[gnu::always_inline]] inline bool writeShort(TextBuilder &out, double value, const NumberMask &mask) {
  const int decimals = mask.mostDecimals < shortDecimals ? mask.mostDecimals : shortDecimals;
  const double scale = powersOfTen[decimals], magnitude = __builtin_fabs(value), scaled = magnitude * scale;
  // Within 15 digits, rounding the binary value is rounding its shortest text.
  if (!(scaled < 1e15)) [[unlikely]]
    return false;
  double rounded = __builtin_rint(scaled);
  if (mask.mostDecimals > decimals) {
    // The other decimals must be zeros: in the shortest text, or once that has been rounded.
    const double error = __builtin_fabs(rounded / scale - magnitude);
    const double tolerance = mask.mostDecimals <= 15 ? 0.49 / powersOfTen[mask.mostDecimals] : 0;
    if ((error != 0) & (error + magnitude * 0x1p-52 >= tolerance)) [[unlikely]]
      return false;
  } else if (decimals > 0 && __builtin_fabs(scaled - rounded) == 0.5) [[unlikely]] {
    if (scaled == 0.5)
      return false;
    // The product was rounded onto the tie, or is on it. Split in two, it is exact, and shows on which side it lay.
    const auto high = std::bit_cast<double>(std::bit_cast<uint64_t>(magnitude) >> 26 << 26);
    const double excess = (high * scale - scaled) + (magnitude - high) * scale;
    rounded = excess == 0 ? rounded : scaled + __builtin_copysign(0.5, excess);
  }
  const auto digits = static_cast<uint64_t>(static_cast<int64_t>(rounded)), unit = static_cast<uint64_t>(scale);
  return writeShort(out, __builtin_signbit(value), digits / unit, digits % unit, decimals, mask);
}

} // namespace ktrc::rt
