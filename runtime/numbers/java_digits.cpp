// The digits that Java 8 prints for a double. They are nearly always the shortest that identify it, but a file that is
// to match PDI's byte for byte needs the exceptions too: Java prints 2e23 as 1.9999999999999998E23.
#include "runtime/value/big_number.h"

#include <charconv>
#include <cmath>

namespace ktrc::rt {
namespace {

void setShortest(Decimal &number, double magnitude) {
  char text[32];
  const Text all(text, std::to_chars(text, std::end(text), magnitude, std::chars_format::scientific).ptr);
  const size_t mark = all.rfind('e');
  int exponent = 0;
  std::from_chars(text + mark + 2, all.end(), exponent);
  char *digits = number.reserve(sizeof text);
  digits[0] = text[0];
  number.resize(mark == 1 ? 1 : static_cast<int64_t>(1 + all.copy(digits + 1, mark - 2, 2)));
  number.point = (text[mark + 1] == '-' ? -exponent : exponent) + 1;
}

/// A whole number below 2^63 keeps all its digits but those within a quarter of the gap between doubles.
void setWhole(Decimal &number, double magnitude) {
  auto value = static_cast<uint64_t>(magnitude);
  uint64_t unit = 1;
  while (unit * 10 <= std::bit_floor(value) >> 54)
    unit *= 10;
  value = (value + unit / 2) / unit * unit;
  char *digits = number.reserve(20);
  number.point = std::to_chars(digits, digits + 20, value).ptr - digits;
  number.resize(number.point);
}

/// The distance within which digits count as the double's: half the gap to the next one down.
int marginExponent(double magnitude) {
  const int exponent = std::ilogb(magnitude);
  return std::max(exponent, -1022) - 53 - (magnitude == std::ldexp(1, exponent));
}

/// Generates digits until they are within the margin, in 64 bits if the terms fit. Java lets the margin overflow.
bool setIn64Bits(Decimal &number, double magnitude) {
  const int exponent = std::ilogb(magnitude);
  const double mantissa = std::scalbn(magnitude, -exponent);
  // This may be one too high, and the first digit is then 0.
  const auto power =
      static_cast<int>(std::floor((mantissa - 1.5) * 0.289529654 + 0.176091259 + exponent * 0.301029995663981));
  if (std::abs(power) > 25)
    return false;
  const auto fiveTo = [](int count) {
    uint64_t result = 1;
    while (count-- > 0)
      result *= 5;
    return result;
  };
  const auto bitsOf = [](uint64_t factor) { return factor == 1 ? 0 : static_cast<int>(std::bit_width(factor)); };

  // In units of the margin's power of two, or of the divisor's if that is smaller.
  const int margin = marginExponent(magnitude), base = std::min(margin, power);
  const uint64_t up = fiveTo(std::max(-power, 0)), down = fiveTo(std::max(power, 0));
  if (exponent - base + 1 + bitsOf(up) >= 64 || power - base + 1 + bitsOf(down * 5) >= 64)
    return false;
  uint64_t rest = static_cast<uint64_t>(std::scalbn(magnitude, -base)) * up, reach = up << (margin - base);
  const uint64_t unit = down << (power - base), tenUnits = unit * 10;

  char *digits = number.reserve(24);
  int64_t size = 0;
  number.point = power + 1;
  bool low = false, high = false;
  for (bool first = true; !low && !high; first = false) {
    digits[size++] = static_cast<char>('0' + rest / unit);
    rest = rest % unit * 10;
    reach *= 10;
    const bool overflowed = static_cast<int64_t>(reach) <= 0;
    low = overflowed || rest < reach;
    high = overflowed || static_cast<int64_t>(rest + reach) > static_cast<int64_t>(tenUnits);
    if (first && digits[0] == '0' && !high)
      --size, --number.point;
    // With an exponent there are at least two digits.
    if (first && (number.point < -2 || number.point > 8))
      low = high = false;
  }
  const auto excess = static_cast<int64_t>(2 * rest - tenUnits);
  number.cut(size, high && (!low || excess > 0 || (excess == 0 && (digits[size - 1] & 1))));
  if (digits[0] == '0') {
    std::memmove(digits, digits + 1, number.size() - 1);
    number.resize(number.size() - 1);
    --number.point;
  }
  return true;
}

/// The same search, on the exact value.
void setExactly(Decimal &number, double magnitude) {
  TextBuilder arena;
  const BigNumber exact = big::fromNumberExactly(arena, magnitude);
  const BigNumber margin = big::multiply(arena, big::fromNumberExactly(arena, std::ldexp(4, marginExponent(magnitude))),
                                         big::fromInteger(arena, 25, 2));
  for (int digits = 2;; ++digits) {
    const auto rounded = [&](Rounding mode) { return big::round(arena, exact, digits, mode).value_or(exact); };
    const bool low = big::compare(big::subtract(arena, exact, rounded(Rounding::Down)), margin) < 0;
    const bool high = big::compare(big::subtract(arena, rounded(Rounding::Up), exact), margin) <= 0;
    if (low || high)
      return big::toDecimal(rounded(low && high ? Rounding::HalfEven : low ? Rounding::Down : Rounding::Up), number);
  }
}

void setDigits(Decimal &number, double magnitude) {
  if (magnitude < 0x1p63 && magnitude == std::floor(magnitude))
    return setWhole(number, magnitude);
  const bool isPowerOfTwo = std::bit_cast<uint64_t>(magnitude) << 12 == 0;
  if (magnitude < 0x1p63 && std::isnormal(magnitude) && !isPowerOfTwo) {
    setShortest(number, magnitude);
    if (number.size() > 15)
      setIn64Bits(number, magnitude);
  } else if (!setIn64Bits(number, magnitude)) {
    setExactly(number, magnitude);
  }
}

} // namespace

Decimal::Decimal(double value) {
  if (value != 0)
    setDigits(*this, std::abs(value));
  negative = std::signbit(value);
  stripZeros();
}

void writeJavaNumber(TextBuilder &out, double value) {
  if (!std::isfinite(value))
    return out.append(std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity");
  const Decimal number(value);
  const bool plain = number.point > -3 && number.point <= 7;
  const int64_t point = plain ? number.point : 1;
  number.writePlain(out, point, std::max<int64_t>(number.size() - point, 1));
  if (!plain) {
    out.append('E');
    char *end = out.reserve(4);
    out.advanceTo(std::to_chars(end, end + 4, number.point - 1).ptr);
  }
}

std::string javaNumberText(double value) {
  TextBuilder text;
  writeJavaNumber(text, value);
  return std::string(text.current());
}

} // namespace ktrc::rt
