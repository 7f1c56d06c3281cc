#include "runtime/numbers/number_mask.h"
#include "runtime/value/big_number.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace ktrc::rt {

static char *put(char *out, Text text) { return std::ranges::copy(text, out).out; }

static void writePositional(TextBuilder &out, const Decimal &number, const NumberMask &mask) {
  const int64_t point = number.size() == 0 ? 0 : number.point;
  const int64_t decimals = std::max<int64_t>(mask.leastDecimals, number.size() - point);
  const auto integerDigits = std::max<int64_t>({mask.leastIntegerDigits, point, decimals == 0});
  char *end = out.reserve(integerDigits * (1 + mask.grouping.size) + mask.decimal.size + decimals);
  for (int64_t left = integerDigits; left > 0; --left) {
    *end++ = number.at(point - left);
    if (mask.groupSize > 0 && left > 1 && (left - 1) % mask.groupSize == 0)
      end = put(end, mask.grouping.text());
  }
  if (decimals > 0 || mask.alwaysShowsPoint)
    end = put(end, mask.decimal.text());
  for (int64_t i = 0; i < decimals; ++i)
    *end++ = number.at(point + i);
  out.advanceTo(end);
}

static void writeScientific(TextBuilder &out, const Decimal &number, const NumberMask &mask) {
  // Spare # before the point ask for engineering notation: an exponent that is a multiple of their count.
  const int64_t period = mask.mostIntegerDigits;
  int64_t integerDigits = mask.leastIntegerDigits;
  if (period > 1 && period > integerDigits)
    integerDigits = number.size() == 0 ? 1 : ((number.point - 1) % period + period) % period + 1;
  const auto total = std::max<int64_t>({number.size(), mask.leastIntegerDigits + mask.leastDecimals, integerDigits});
  for (int64_t i = 0; i < total; ++i) {
    if (i == integerDigits)
      out.append(mask.decimal.text());
    out.append(number.at(i));
  }
  if (mask.alwaysShowsPoint && total == integerDigits)
    out.append(mask.decimal.text());

  const Decimal exponent(number.size() == 0 ? 0 : number.point - integerDigits);
  out.append(exponent.negative ? "E-" : "E");
  for (int64_t i = std::min<int64_t>(exponent.size() - mask.leastExponentDigits, 0); i < exponent.size(); ++i)
    out.append(exponent.at(i));
}

static int64_t digitsKept(const Decimal &number, const NumberMask &mask) {
  return (mask.leastExponentDigits > 0 ? mask.mostIntegerDigits : number.point) + mask.mostDecimals;
}

static void writeRounded(TextBuilder &out, const Decimal &number, const NumberMask &mask) {
  out.append(mask.prefix[number.negative].text());
  (mask.leastExponentDigits > 0 ? writeScientific : writePositional)(out, number, mask);
  out.append(mask.suffix[number.negative].text());
}

static void writeExact(TextBuilder &out, Decimal &number, const NumberMask &mask) {
  number.point += mask.shift;
  number.stripZeros();
  number.round(digitsKept(number, mask));
  writeRounded(out, number, mask);
}

void writeMasked(TextBuilder &out, int64_t value, const NumberMask &mask) {
  Decimal number(value);
  writeExact(out, number, mask);
}

void writeMasked(TextBuilder &out, BigNumber value, const NumberMask &mask) {
  Decimal number;
  big::toDecimal(value, number);
  writeExact(out, number, mask);
}

/// Whether to round up a number whose digits end in a 5 that is dropped. The binary value decides.
static bool tieRoundsUp(double magnitude, const Decimal &number, const NumberMask &mask) {
  // Java loses track of whether the digits of a whole number are exact, and takes them to fall short.
  if (magnitude < 0x1p63 && magnitude == std::floor(magnitude))
    return true;
  // It gives two digits for a small number, whose 5 is then not seen as the last. The locale's own mask is spared.
  if (number.size() == 1 && number.point < -2)
    return mask.groupSize == 3 && mask.leastIntegerDigits == 1 && mask.leastDecimals == 0 && mask.mostDecimals == 3 &&
           mask.shift == 0;
  if (number.size() == 1)
    return magnitude != 0.5;
  char text[40];
  const int kept = static_cast<int>(number.size()) - 1;
  std::to_chars(text, std::end(text), magnitude, std::chars_format::scientific, kept - 1);
  return text[kept == 1 ? 0 : kept] != number.at(kept - 1);
}

void writeMasked(TextBuilder &out, double value, const NumberMask &mask) {
  if (std::isnan(value))
    return out.append(mask.notANumber.text());
  value *= mask.multiplier();
  if (std::isinf(value)) {
    for (Text piece : {mask.prefix[value < 0].text(), infinitySymbol, mask.suffix[value < 0].text()})
      out.append(piece);
    return;
  }
  Decimal number(value);
  if (const int64_t kept = digitsKept(number, mask); number.isTie(kept))
    number.cut(kept, tieRoundsUp(std::abs(value), number, mask));
  else
    number.round(kept);
  writeRounded(out, number, mask);
}

} // namespace ktrc::rt
