// Number masks, which mean what they mean to Java 8's DecimalFormat, and the general routines that apply any of them.
#pragma once

#include "runtime/numbers/decimal.h"
#include "runtime/value/function.h"

namespace ktrc::rt {

/// A symbol, prefix or suffix that lies within its plan.
template <size_t Capacity>
struct PlanText {
  Text text() const { return {bytes, size}; }

  uint8_t size = 0;
  char bytes[Capacity] = {};
};

/// Settings: `mask`; the symbols `decimal`, `grouping`, `currency`, `currency_code` and `nan`; `lenient`, to ignore
/// text after the number; and `most_decimals`, to override the mask's. A malformed mask is an Error.
struct NumberMask {
  explicit NumberMask(const Settings &settings);
  double multiplier() const { return shift == 0 ? 1 : shift == 2 ? 100 : 1000; }

  /// Whether the text is a minus sign or none, and then the number, so that it can be read without the mask.
  bool hasPlainSigns = false;
  /// Whether the decimal symbol is one byte, and neither a digit nor a sign.
  bool hasPlainSymbols = false;
  /// Whether writeShort can write under it.
  bool isShort = false;
  bool lenient = false, alwaysShowsPoint = false;
  int leastIntegerDigits = 0, leastDecimals = 0, mostDecimals = 0;
  /// It matters only with an exponent.
  int mostIntegerDigits = 0;
  /// 0 without an exponent, and without grouping.
  int leastExponentDigits = 0, groupSize = 0;
  /// 2 for a percentage, 3 for per mille.
  int shift = 0;
  PlanText<7> decimal, grouping, notANumber;
  /// For positive numbers, then for negative ones.
  PlanText<127> prefix[2], suffix[2];
  /// For messages; empty if it is too long.
  PlanText<63> pattern;
};

/// The mask that PDI makes of a length, if the length counts: a place for the sign, and leading zeros. An Integer has
/// no precision.
std::optional<std::string> maskOfLength(int64_t length, std::optional<int64_t> precision);

/// The most decimals that writeShort works with.
inline constexpr int shortDecimals = 6;
inline constexpr Text infinitySymbol = "∞";

void writeMasked(TextBuilder &out, int64_t value, const NumberMask &mask);
void writeMasked(TextBuilder &out, double value, const NumberMask &mask);
void writeMasked(TextBuilder &out, BigNumber value, const NumberMask &mask);

Checked<int64_t> readMaskedInteger(Frame &frame, Text text, const NumberMask &mask);
Checked<double> readMaskedNumber(Frame &frame, Text text, const NumberMask &mask);
Checked<BigNumber> readMaskedBigNumber(Frame &frame, Text text, const NumberMask &mask);

} // namespace ktrc::rt
