// Java's BigDecimal on the BigNumber view. Results have Java's scales. Each is a new string in the `arena`, or else one
// of the arguments, so the arena must not be a builder whose current string is still wanted.
#pragma once

#include "runtime/numbers/decimal.h"

namespace ktrc::rt {

/// Java's RoundingMode, in its order, and then PDI's own, which takes a half towards positive.
enum class Rounding : uint8_t { Up, Down, Ceiling, Floor, HalfUp, HalfDown, HalfEven, Unnecessary, HalfCeiling };

namespace big {

/// The size of every BigNumber whose unscaled value fits in 128 bits.
inline constexpr size_t smallSize = sizeof(int32_t) + sizeof(__int128);
/// A scale or a count of digits beyond this is refused, so that no text can ask for gigabytes of zeros.
inline constexpr int32_t limit = 100'000;

inline int32_t scale(BigNumber value) {
  int32_t result;
  std::memcpy(&result, value.bytes.data(), sizeof result);
  return result;
}
inline bool isSmall(BigNumber value) { return value.bytes.size() == smallSize; }
/// The unscaled value, if the number is small.
inline __int128 lowBits(BigNumber value) {
  __int128 result;
  std::memcpy(&result, value.bytes.data() + sizeof(int32_t), sizeof result);
  return result;
}
inline int sign(BigNumber value) { return value.bytes.back() & 0x80 ? -1 : !isSmall(value) || lowBits(value) != 0; }
inline bool isWithinLimit(BigNumber value) {
  return scale(value) >= -limit && scale(value) <= limit && value.bytes.size() <= limit / 2;
}

inline BigNumber fromInteger(TextBuilder &arena, __int128 unscaled, int32_t scale = 0) {
  arena.begin();
  char *bytes = arena.reserve(smallSize);
  std::memcpy(bytes, &scale, sizeof scale);
  std::memcpy(bytes + sizeof scale, &unscaled, sizeof unscaled);
  arena.advanceTo(bytes + smallSize);
  return {{bytes, smallSize}};
}
/// BigDecimal.valueOf, which goes by the text of the double. It must be finite.
BigNumber fromNumber(TextBuilder &arena, double value);
/// `new BigDecimal(double)`: the exact binary value. It must be finite.
BigNumber fromNumberExactly(TextBuilder &arena, double value);
/// Nothing if it is beyond the limit.
std::optional<BigNumber> fromDecimal(TextBuilder &arena, const Decimal &number);
/// `new BigDecimal(String)`.
std::optional<BigNumber> parse(TextBuilder &arena, Text text);

void toDecimal(BigNumber value, Decimal &number);
/// Cuts the fraction off. Nothing if it is beyond 64 bits.
std::optional<int64_t> toInteger(BigNumber value);
double toNumber(BigNumber value);
/// toPlainString, and toString, which may have an exponent. These append to the current string.
void writePlain(TextBuilder &out, BigNumber value);
void writeJava(TextBuilder &out, BigNumber value);
std::string plainText(BigNumber value);

/// -1, 0 or 1, whatever the scales.
int compare(BigNumber a, BigNumber b);
int64_t precision(BigNumber value);

BigNumber negate(TextBuilder &arena, BigNumber value);
BigNumber add(TextBuilder &arena, BigNumber a, BigNumber b);
BigNumber subtract(TextBuilder &arena, BigNumber a, BigNumber b);
BigNumber multiply(TextBuilder &arena, BigNumber a, BigNumber b);
/// To `precision` digits, or exactly if that is 0. Nothing for a zero divisor, or if it must be exact and cannot be.
std::optional<BigNumber> divide(TextBuilder &arena, BigNumber a, BigNumber b, int precision, Rounding mode);
/// Nothing for a zero divisor, or if the mode is Unnecessary and that is not so.
std::optional<BigNumber> divideToScale(TextBuilder &arena, BigNumber a, BigNumber b, int32_t scale, Rounding mode);
/// As PDI divides: as `divide` does, or where that cannot, to 34 digits; a whole quotient then has the scale 0.
std::optional<BigNumber> divideAsPdi(TextBuilder &arena, BigNumber a, BigNumber b, int precision = 0,
                                     Rounding mode = Rounding::HalfEven);
/// It has the sign of `a`. Nothing for a zero divisor.
std::optional<BigNumber> remainder(TextBuilder &arena, BigNumber a, BigNumber b);

/// The scale must be within the limit. Nothing if the mode is Unnecessary and that is not so.
std::optional<BigNumber> setScale(TextBuilder &arena, BigNumber value, int32_t scale, Rounding mode);
/// To at most `precision` digits; 0 is no limit.
std::optional<BigNumber> round(TextBuilder &arena, BigNumber value, int precision, Rounding mode);
/// Equal numbers then have equal bytes.
BigNumber stripZeros(TextBuilder &arena, BigNumber value);
/// Gives a whole number the scale 0, as PDI does after multiplying and dividing, and leaves others alone.
BigNumber dropZeroFraction(TextBuilder &arena, BigNumber value);

} // namespace big
} // namespace ktrc::rt
