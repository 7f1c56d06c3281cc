// The arithmetic of BigNumbers. Most fit in 128 bits; Boost's integers serve for the rest.
#include "runtime/value/big_number.h"

#include <boost/multiprecision/cpp_int.hpp>

#include <array>
#include <charconv>
#include <cmath>

namespace ktrc::rt::big {
namespace {

namespace mp = boost::multiprecision;
using Small = __int128;
/// Nothing is allocated below 512 bits.
using Wide = mp::number<mp::cpp_int_backend<512>, mp::et_off>;

constexpr int smallDigits = 38, wordDigits = 18;
constexpr auto tens = [] {
  std::array<Small, smallDigits + 1> powers{1};
  for (size_t i = 1; i < powers.size(); ++i)
    powers[i] = powers[i - 1] * 10;
  return powers;
}();

Wide tenTo(int64_t power) {
  return power <= smallDigits ? Wide(tens[power]) : mp::pow(Wide(10), static_cast<unsigned>(power));
}

Wide unscaled(BigNumber value) {
  if (isSmall(value))
    return lowBits(value);
  const Text bytes = value.bytes.substr(sizeof(int32_t));
  const auto *first = reinterpret_cast<const uint8_t *>(bytes.data());
  Wide result;
  mp::import_bits(result, first, first + bytes.size(), 8, false);
  return sign(value) < 0 ? result - (Wide(1) << 8 * bytes.size()) : result;
}

BigNumber make(TextBuilder &arena, const Wide &value, int64_t scale) {
  const Wide significant = value < 0 ? -value - 1 : value;
  const size_t size = significant == 0 ? 1 : (mp::msb(significant) + 1) / 8 + 1;
  const auto narrowScale = static_cast<int32_t>(scale);
  if (size <= sizeof(Small))
    return fromInteger(arena, value < 0 ? ~static_cast<Small>(significant) : static_cast<Small>(value), narrowScale);
  arena.begin();
  arena.append({reinterpret_cast<const char *>(&narrowScale), sizeof narrowScale});
  char *bytes = arena.reserve(size);
  std::memset(bytes, 0, size);
  mp::export_bits(significant, reinterpret_cast<uint8_t *>(bytes), 8, false);
  if (value < 0)
    std::transform(bytes, bytes + size, bytes, std::bit_not<>());
  arena.advanceTo(bytes + size);
  return {arena.current()};
}

/// These two give the unscaled value at a scale that is not smaller.
Wide wideAt(BigNumber value, int64_t to) { return unscaled(value) * tenTo(to - scale(value)); }
bool smallAt(BigNumber value, int64_t to, Small &result) {
  const int64_t shift = to - scale(value);
  result = lowBits(value);
  return isSmall(value) &&
         (shift == 0 || (shift <= smallDigits && !__builtin_mul_overflow(result, tens[shift], &result)));
}

int64_t digitCount(const Wide &value) {
  if (value == 0)
    return 1;
  const Wide magnitude = mp::abs(value);
  const auto least = static_cast<int64_t>(static_cast<double>(mp::msb(magnitude)) * 0.30102999566398114) + 1;
  return least + (magnitude >= tenTo(least));
}

/// The divisor is positive.
template <class Integer>
std::optional<Integer> divideRounding(const Integer &dividend, const Integer &divisor, Rounding mode) {
  const bool negative = dividend < 0;
  const Integer quotient = dividend / divisor;
  const Integer below = negative ? quotient * divisor - dividend : dividend - quotient * divisor;
  if (below == 0)
    return quotient;
  const Integer above = divisor - below;
  const auto half = [&](bool awayOnTie) { return below > above || (below == above && awayOnTie); };
  bool away = false;
  switch (mode) {
  case Rounding::Up:
  case Rounding::Down:
    away = mode == Rounding::Up;
    break;
  case Rounding::Ceiling:
  case Rounding::Floor:
    away = negative == (mode == Rounding::Floor);
    break;
  case Rounding::HalfUp:
  case Rounding::HalfDown:
    away = half(mode == Rounding::HalfUp);
    break;
  case Rounding::HalfEven:
    away = half(quotient % 2 != 0);
    break;
  case Rounding::HalfCeiling:
    away = half(!negative);
    break;
  case Rounding::Unnecessary:
    return std::nullopt;
  }
  return away ? quotient + (negative ? -1 : 1) : quotient;
}

/// The unscaled quotient at the scale.
std::optional<Wide> quotientAt(BigNumber a, BigNumber b, int64_t at, Rounding mode) {
  const int64_t common = std::max<int64_t>(scale(a), scale(b) + at);
  return divideRounding(wideAt(a, common) * sign(b), mp::abs(wideAt(b, common - at)), mode);
}

/// Drops zeros from the end while the scale is above `least`.
BigNumber makeStripped(TextBuilder &arena, Wide value, int64_t scale, int64_t least) {
  for (int step : {16, 4, 1}) {
    const auto unit = static_cast<int64_t>(tens[step]);
    for (; scale - step >= least && value % unit == 0; scale -= step)
      value /= unit;
  }
  return make(arena, value, scale);
}

} // namespace

BigNumber fromNumberExactly(TextBuilder &arena, double value) {
  int exponent = 0;
  auto mantissa = static_cast<int64_t>(std::ldexp(std::frexp(value, &exponent), 53));
  if (mantissa == 0)
    return fromInteger(arena, 0);
  const int zeros = std::countr_zero(static_cast<uint64_t>(mantissa));
  mantissa >>= zeros;
  exponent += zeros - 53;
  return make(arena, mantissa * mp::pow(Wide(exponent < 0 ? 5 : 2), std::abs(exponent)), std::max(-exponent, 0));
}

std::optional<BigNumber> fromDecimal(TextBuilder &arena, const Decimal &number) {
  const int64_t scale = number.size() - number.point;
  if (number.size() > limit || std::abs(scale) > limit)
    return std::nullopt;
  const auto valueOf = [&](Text digits) {
    Small value = 0;
    for (char digit : digits)
      value = value * 10 + (digit - '0');
    return number.negative ? -value : value;
  };
  if (number.size() <= smallDigits)
    return fromInteger(arena, valueOf(number.digits()), static_cast<int32_t>(scale));
  Wide value;
  for (int64_t at = 0; at < number.size(); at += smallDigits) {
    const Text piece = number.digits().substr(at, smallDigits);
    value = value * tens[piece.size()] + valueOf(piece);
  }
  return make(arena, value, scale);
}

void toDecimal(BigNumber value, Decimal &number) {
  number.negative = sign(value) < 0;
  if (const Small small = lowBits(value); isSmall(value) && small > INT64_MIN && small <= INT64_MAX) {
    char *digits = number.reserve(20);
    number.resize(small == 0 ? 0 : std::to_chars(digits, digits + 20, std::abs(int64_t(small))).ptr - digits);
  } else {
    Wide rest = mp::abs(unscaled(value));
    const int64_t count = digitCount(rest);
    const auto unit = static_cast<uint64_t>(tens[wordDigits]);
    char *digits = number.reserve(count);
    for (int64_t at = count; at > 0; rest /= unit) {
      auto word = static_cast<uint64_t>(rest % unit);
      for (int i = 0; i < wordDigits && at > 0; ++i, word /= 10)
        digits[--at] = static_cast<char>('0' + word % 10);
    }
    number.resize(count);
  }
  number.point = number.size() - scale(value);
}

int compare(BigNumber a, BigNumber b) {
  const int32_t common = std::max(scale(a), scale(b));
  if (Small x, y; smallAt(a, common, x) && smallAt(b, common, y))
    return (x > y) - (x < y);
  return (wideAt(a, common) - wideAt(b, common)).sign();
}

int64_t precision(BigNumber value) { return digitCount(unscaled(value)); }

BigNumber negate(TextBuilder &arena, BigNumber value) {
  if (Small result; isSmall(value) && !__builtin_sub_overflow(Small{0}, lowBits(value), &result))
    return fromInteger(arena, result, scale(value));
  return make(arena, -unscaled(value), scale(value));
}

BigNumber add(TextBuilder &arena, BigNumber a, BigNumber b) {
  const int32_t common = std::max(scale(a), scale(b));
  if (Small x, y; smallAt(a, common, x) && smallAt(b, common, y) && !__builtin_add_overflow(x, y, &x))
    return fromInteger(arena, x, common);
  return make(arena, wideAt(a, common) + wideAt(b, common), common);
}

BigNumber subtract(TextBuilder &arena, BigNumber a, BigNumber b) { return add(arena, a, negate(arena, b)); }

BigNumber multiply(TextBuilder &arena, BigNumber a, BigNumber b) {
  if (Small product; isSmall(a) && isSmall(b) && !__builtin_mul_overflow(lowBits(a), lowBits(b), &product))
    return fromInteger(arena, product, scale(a) + scale(b));
  return make(arena, unscaled(a) * unscaled(b), scale(a) + scale(b));
}

std::optional<BigNumber> divide(TextBuilder &arena, BigNumber a, BigNumber b, int digits, Rounding mode) {
  const int32_t preferred = scale(a) - scale(b);
  if (sign(b) == 0)
    return std::nullopt;
  if (sign(a) == 0)
    return fromInteger(arena, 0, preferred);
  const Wide x = mp::abs(unscaled(a)), y = mp::abs(unscaled(b));
  // A quotient that ends needs at most one more decimal for each bit of the divisor.
  int64_t at = preferred + static_cast<int64_t>(mp::msb(y));
  if (digits > 0) {
    const int64_t xDigits = digitCount(x), yDigits = digitCount(y);
    at = preferred + digits + yDigits - xDigits - (x * tenTo(yDigits) >= y * tenTo(xDigits));
  }
  if (const std::optional<Wide> exact = quotientAt(a, b, at, Rounding::Unnecessary))
    return makeStripped(arena, *exact, at, preferred);
  const std::optional<Wide> rounded = digits > 0 ? quotientAt(a, b, at, mode) : std::nullopt;
  return rounded ? round(arena, make(arena, *rounded, at), digits, mode) : std::nullopt;
}

std::optional<BigNumber> divideToScale(TextBuilder &arena, BigNumber a, BigNumber b, int32_t scale, Rounding mode) {
  const int64_t common = std::max<int64_t>(big::scale(a), int64_t{big::scale(b)} + scale);
  if (Small x, y; sign(b) > 0 && smallAt(a, common, x) && smallAt(b, common - scale, y)) {
    const std::optional<Small> small = divideRounding(x, y, mode);
    return small ? std::optional(fromInteger(arena, *small, scale)) : std::nullopt;
  }
  const std::optional<Wide> quotient = sign(b) == 0 ? std::nullopt : quotientAt(a, b, scale, mode);
  return quotient ? std::optional(make(arena, *quotient, scale)) : std::nullopt;
}

std::optional<BigNumber> divideAsPdi(TextBuilder &arena, BigNumber a, BigNumber b, int precision, Rounding mode) {
  std::optional<BigNumber> quotient = divide(arena, a, b, precision, mode);
  if (!quotient)
    quotient = divide(arena, a, b, 34, Rounding::HalfEven);
  return quotient ? dropZeroFraction(arena, *quotient) : quotient;
}

std::optional<BigNumber> remainder(TextBuilder &arena, BigNumber a, BigNumber b) {
  const std::optional<Wide> whole = sign(b) == 0 ? std::nullopt : quotientAt(a, b, 0, Rounding::Down);
  if (!whole)
    return std::nullopt;
  return subtract(arena, a, multiply(arena, makeStripped(arena, *whole, 0, scale(a) - scale(b)), b));
}

std::optional<BigNumber> setScale(TextBuilder &arena, BigNumber value, int32_t to, Rounding mode) {
  const int64_t dropped = int64_t{scale(value)} - to;
  if (Small small; dropped <= 0)
    return smallAt(value, to, small) ? fromInteger(arena, small, to) : make(arena, wideAt(value, to), to);
  if (isSmall(value) && dropped <= smallDigits) {
    const std::optional<Small> small = divideRounding(lowBits(value), tens[dropped], mode);
    return small ? std::optional(fromInteger(arena, *small, to)) : std::nullopt;
  }
  return divideToScale(arena, value, fromInteger(arena, 1), to, mode);
}

std::optional<BigNumber> round(TextBuilder &arena, BigNumber value, int digits, Rounding mode) {
  const int64_t excess = digits == 0 ? 0 : precision(value) - digits;
  if (excess <= 0)
    return value;
  // Rounding up may add a digit.
  const std::optional<BigNumber> rounded = setScale(arena, value, static_cast<int32_t>(scale(value) - excess), mode);
  return rounded ? round(arena, *rounded, digits, mode) : rounded;
}

BigNumber stripZeros(TextBuilder &arena, BigNumber value) {
  if (sign(value) == 0)
    return fromInteger(arena, 0);
  auto word = static_cast<int64_t>(lowBits(value));
  if (!isSmall(value) || word != lowBits(value))
    return makeStripped(arena, unscaled(value), scale(value), INT32_MIN);
  int32_t at = scale(value);
  for (; word % 10 == 0; --at)
    word /= 10;
  return fromInteger(arena, word, at);
}

BigNumber dropZeroFraction(TextBuilder &arena, BigNumber value) {
  return setScale(arena, value, 0, Rounding::Unnecessary).value_or(value);
}

} // namespace ktrc::rt::big
