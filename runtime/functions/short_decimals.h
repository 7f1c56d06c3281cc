// Exact decimal arithmetic in one register. A short decimal is an Integer: its digits times 16, plus a scale from 0 to
// 15. The scale is whichever was handy, so only the value counts. Each function gives null for what does not fit, and
// the caller then starts again with BigNumbers.
#pragma once

#include "runtime/value/big_number.h"
#include "runtime/value/function.h"

namespace ktrc::rt {

namespace short_decimal {

inline constexpr int64_t scaleBits = 4, mostScale = 15;
inline constexpr int64_t tens[] = {
    1,         10,         100,         1000,         10000,         100000,         1000000,         10000000,
    100000000, 1000000000, 10000000000, 100000000000, 1000000000000, 10000000000000, 100000000000000, 1000000000000000};

inline int64_t scaleOf(int64_t value) { return value & mostScale; }
inline int64_t digitsOf(int64_t value) { return value >> scaleBits; }
/// The digits, still times 16, so that the processor's overflow is the short decimal's.
inline int64_t highOf(int64_t value) { return value & ~mostScale; }
inline bool fitsDouble(int64_t digits) { return static_cast<uint64_t>(digits) + (1ULL << 53) < 1ULL << 54; }

/// Two values at one scale, as highOf gives them.
struct Aligned {
  int64_t a, b, scale;
};
[[gnu::always_inline]] inline std::optional<Aligned> align(int64_t a, int64_t b) {
  Aligned both{highOf(a), highOf(b), std::max(scaleOf(a), scaleOf(b))};
  if (__builtin_mul_overflow(both.a, tens[both.scale - scaleOf(a)], &both.a) ||
      __builtin_mul_overflow(both.b, tens[both.scale - scaleOf(b)], &both.b)) [[unlikely]]
    return std::nullopt;
  return both;
}

/// A decimal of at most 15 digits that reads back as the double has the value of the double's text.
[[gnu::always_inline]] inline std::optional<int64_t> atScale(double value, int64_t scale) {
  const double digits = __builtin_rint(value * powersOfTen[scale]);
  if (!(__builtin_fabs(digits) < 1e15) || digits / powersOfTen[scale] != value) [[unlikely]]
    return std::nullopt;
  return static_cast<int64_t>(digits) << scaleBits | scale;
}
std::optional<int64_t> atAnyScale(double value);

} // namespace short_decimal

namespace fn {

KTRC_FUNCTION inline std::optional<int64_t> shortOfInteger(int64_t value) {
  if (__builtin_mul_overflow(value, 1 << short_decimal::scaleBits, &value)) [[unlikely]]
    return std::nullopt;
  return value;
}
/// The scales of money and of rates are tried first.
KTRC_FUNCTION inline std::optional<int64_t> shortOfNumber(double value) {
  if (const std::optional<int64_t> money = short_decimal::atScale(value, 2)) [[likely]]
    return money;
  const std::optional<int64_t> rate = short_decimal::atScale(value, 4);
  return rate ? rate : short_decimal::atAnyScale(value);
}
KTRC_FUNCTION inline std::optional<int64_t> shortOfBigNumber(BigNumber value) {
  using namespace short_decimal;
  const auto digits = static_cast<int64_t>(big::lowBits(value));
  const std::optional<int64_t> whole = shortOfInteger(digits);
  if (!big::isSmall(value) || digits != big::lowBits(value) || !whole || highOf(big::scale(value)) != 0) [[unlikely]]
    return std::nullopt;
  return *whole | big::scale(value);
}

KTRC_FUNCTION inline std::optional<int64_t> shortAdd(int64_t a, int64_t b) {
  const auto both = short_decimal::align(a, b);
  if (!both || __builtin_add_overflow(both->a, both->b, &a)) [[unlikely]]
    return std::nullopt;
  return a | both->scale;
}
KTRC_FUNCTION inline std::optional<int64_t> shortSubtract(int64_t a, int64_t b) {
  const auto both = short_decimal::align(a, b);
  if (!both || __builtin_sub_overflow(both->a, both->b, &a)) [[unlikely]]
    return std::nullopt;
  return a | both->scale;
}
KTRC_FUNCTION inline std::optional<int64_t> shortMultiply(int64_t a, int64_t b) {
  using namespace short_decimal;
  const int64_t scale = scaleOf(a) + scaleOf(b);
  if (scale > mostScale || __builtin_mul_overflow(highOf(a), digitsOf(b), &a)) [[unlikely]]
    return std::nullopt;
  return a | scale;
}
/// It has the sign of `b`.
KTRC_FUNCTION inline std::optional<int64_t> shortModulo(int64_t a, int64_t b) {
  const auto both = short_decimal::align(a, b);
  if (!both || both->b == 0) [[unlikely]]
    return std::nullopt;
  const int64_t rest = both->a % both->b;
  return (rest != 0 && (rest ^ both->b) < 0 ? rest + both->b : rest) | both->scale;
}
KTRC_FUNCTION inline std::optional<int64_t> shortAbs(int64_t value) {
  return value < 0 ? shortSubtract(0, value) : value;
}
KTRC_FUNCTION inline std::optional<int64_t> shortMax(int64_t a, int64_t b) {
  const auto both = short_decimal::align(a, b);
  return both ? std::optional(both->a < both->b ? b : a) : std::nullopt;
}
KTRC_FUNCTION inline std::optional<int64_t> shortMin(int64_t a, int64_t b) {
  const auto both = short_decimal::align(a, b);
  return both ? std::optional(both->a > both->b ? b : a) : std::nullopt;
}
/// The value, unless its size is beyond the limit.
KTRC_FUNCTION inline std::optional<int64_t> shortWithin(int64_t value, double limit) {
  using namespace short_decimal;
  const bool within = __builtin_fabs(static_cast<double>(digitsOf(value))) <= limit * powersOfTen[scaleOf(value)];
  return within ? std::optional(value) : std::nullopt;
}

/// An Integer with the sign of the value.
KTRC_FUNCTION inline int64_t shortSign(int64_t value) { return short_decimal::highOf(value); }
/// Both operands of the division are exact, so it rounds correctly.
KTRC_FUNCTION inline std::optional<double> shortToNumber(int64_t value) {
  using namespace short_decimal;
  if (!fitsDouble(digitsOf(value))) [[unlikely]]
    return std::nullopt;
  return static_cast<double>(digitsOf(value)) / powersOfTen[scaleOf(value)];
}

// These two convert a decimal that a formula has computed with rounded quotients. It is a / b rounded to 40 decimals if
// `error` is 0, and otherwise within `error` of that, which is below 1e-20.

/// A quotient q of whole numbers n / d is at least q / d * 2^-54 from halfway between two doubles. Where that is more
/// than the error and the rounding of a result, dividing in doubles gives the nearest to the decimal.
KTRC_FUNCTION inline std::optional<double> shortQuotientToNumber(int64_t a, int64_t b, double error) {
  using namespace short_decimal;
  const auto both = align(a, b);
  if (!both || both->b == 0 || !fitsDouble(digitsOf(both->a)) || !fitsDouble(digitsOf(both->b))) [[unlikely]]
    return std::nullopt;
  const auto divisor = static_cast<double>(digitsOf(both->b));
  const double quotient = static_cast<double>(digitsOf(both->a)) / divisor;
  if (__builtin_fabs(quotient) < __builtin_fabs(divisor) * ((error + 2e-34) * 0x1p56)) [[unlikely]]
    return both->a == 0 && error == 0 ? std::optional(0.0) : std::nullopt;
  return quotient;
}
/// An Integer, rounded down or cut. An error can matter only where the quotient is whole.
KTRC_FUNCTION inline std::optional<int64_t> shortQuotientToInteger(int64_t a, int64_t b, double error, bool down) {
  using namespace short_decimal;
  const auto both = align(a, b);
  if (!both || both->b == 0) [[unlikely]]
    return std::nullopt;
  int64_t quotient = 0;
  if (fitsDouble(both->a) && fitsDouble(both->b)) [[likely]]
    quotient = static_cast<int64_t>(static_cast<double>(both->a) / static_cast<double>(both->b));
  else
    quotient = both->a / both->b;
  const int64_t rest = both->a - quotient * both->b;
  if (error != 0 && rest == 0)
    return std::nullopt;
  return quotient - (down & (rest != 0) & ((rest ^ both->b) < 0));
}

} // namespace fn
} // namespace ktrc::rt
