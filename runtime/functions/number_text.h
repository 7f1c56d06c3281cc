// Numbers from text and to text.
#pragma once

#include "runtime/numbers/short_numbers.h"
#include "runtime/value/big_number.h"

namespace ktrc::rt::fn {

KTRC_FUNCTION inline Checked<int64_t> parseInteger(Frame &frame, Text text, const NumberMask &mask) {
  if (ShortNumber number; readShort<false>(text, mask, number)) [[likely]]
    return number.integer();
  return readMaskedInteger(frame, text, mask);
}

KTRC_FUNCTION inline Checked<double> parseNumber(Frame &frame, Text text, const NumberMask &mask) {
  if (ShortNumber number; readShort<true>(text, mask, number)) [[likely]]
    return number.number();
  return readMaskedNumber(frame, text, mask);
}

/// What the mask does not fit is read as Java's BigDecimal constructor reads it.
KTRC_FUNCTION inline Checked<BigNumber> parseBigNumber(Frame &frame, Text text, const NumberMask &mask) {
  if (ShortNumber number; readShort<true>(text, mask, number)) [[likely]]
    return big::fromInteger(frame.text, number.integer(), static_cast<int32_t>(number.decimals));
  return readMaskedBigNumber(frame, text, mask);
}

KTRC_FUNCTION inline void formatInteger(TextBuilder &out, int64_t value, const NumberMask &mask) {
  if (!writeShort(out, value, mask)) [[unlikely]]
    writeMasked(out, value, mask);
}

KTRC_FUNCTION inline void formatNumber(TextBuilder &out, double value, const NumberMask &mask) {
  if (!writeShort(out, value, mask)) [[unlikely]]
    writeMasked(out, value, mask);
}

KTRC_FUNCTION void formatBigNumber(TextBuilder &out, BigNumber value, const NumberMask &mask);

/// As Java's Long.parseLong, Double.parseDouble and BigDecimal constructor.
KTRC_FUNCTION Checked<int64_t> parseJavaInteger(Frame &frame, Text text);
KTRC_FUNCTION Checked<double> parseJavaNumber(Frame &frame, Text text);
KTRC_FUNCTION Checked<BigNumber> parseJavaBigNumber(Frame &frame, Text text);

/// As Java's Double.toString and BigDecimal.toString.
KTRC_FUNCTION inline void javaTextOfNumber(TextBuilder &out, double value) { writeJavaNumber(out, value); }
KTRC_FUNCTION inline void javaTextOfBigNumber(TextBuilder &out, BigNumber value) { big::writeJava(out, value); }

} // namespace ktrc::rt::fn
