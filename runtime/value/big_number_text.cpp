// The conversions of BigNumbers that go by way of their digits.
#include "runtime/base/strings.h"
#include "runtime/value/big_number.h"

namespace ktrc::rt::big {

BigNumber fromNumber(TextBuilder &arena, double value) {
  // Where Java writes no exponent, a decimal of at most 15 digits that reads back as the value is its text.
  if (const double size = __builtin_fabs(value); size == 0 || (size >= 1e-3 && size < 1e7))
    for (int32_t decimals = 1; decimals <= 8; ++decimals)
      if (const double digits = __builtin_rint(value * powersOfTen[decimals]); digits / powersOfTen[decimals] == value)
        return fromInteger(arena, static_cast<int64_t>(digits), decimals);
  arena.begin();
  writeJavaNumber(arena, value);
  return parse(arena, arena.current()).value_or(BigNumber());
}

std::optional<BigNumber> parse(TextBuilder &arena, Text text) {
  Decimal number;
  return readDecimal(text, number) ? fromDecimal(arena, number) : std::nullopt;
}

std::optional<int64_t> toInteger(BigNumber value) {
  if (const auto word = static_cast<int64_t>(lowBits(value));
      isSmall(value) && word == lowBits(value) && scale(value) == 0)
    return word;
  Decimal number;
  toDecimal(value, number);
  return number.toInteger();
}

double toNumber(BigNumber value) {
  constexpr int64_t exact = int64_t{1} << 53;
  const int32_t decimals = scale(value);
  if (isSmall(value) && lowBits(value) > -exact && lowBits(value) < exact && decimals >= 0 && decimals <= 15)
    return static_cast<double>(static_cast<int64_t>(lowBits(value))) / powersOfTen[decimals];
  Decimal number;
  toDecimal(value, number);
  return number.toNumber();
}

void writePlain(TextBuilder &out, BigNumber value) {
  Decimal number;
  toDecimal(value, number);
  number.writePlain(out, number.size() == 0 ? std::min<int64_t>(number.point, 0) : number.point, scale(value));
}

void writeJava(TextBuilder &out, BigNumber value) {
  Decimal number;
  toDecimal(value, number);
  const int64_t exponent = std::max<int64_t>(number.size(), 1) - 1 - scale(value);
  if (scale(value) >= 0 && exponent >= -6)
    return writePlain(out, value);
  number.writePlain(out, 1, number.size() - 1);
  out.append(cat(exponent < 0 ? "E" : "E+", exponent));
}

std::string plainText(BigNumber value) {
  TextBuilder text;
  writePlain(text, value);
  return std::string(text.current());
}

} // namespace ktrc::rt::big
