// The arithmetic of formulas.
#include "runtime/functions/formulas.h"

#include "runtime/functions/java_numbers.h"

namespace ktrc::rt {

/// Without zeros at the end of its fraction.
static BigNumber shortened(TextBuilder &arena, BigNumber value) {
  value = big::stripZeros(arena, value);
  return big::scale(value) < 0 ? big::dropZeroFraction(arena, value) : value;
}

/// For a mode that always succeeds.
static BigNumber rescaled(TextBuilder &arena, BigNumber value, int32_t scale, Rounding mode) {
  return big::setScale(arena, value, scale, mode).value_or(value);
}

BigNumber roundFormulaResult(TextBuilder &arena, BigNumber value) {
  if (big::setScale(arena, value, formulaResultScale, Rounding::Unnecessary))
    return value;
  // PDI takes half a unit from a negative value, and then still rounds it down.
  const BigNumber half = big::fromInteger(arena, big::sign(value) * 5, formulaResultScale + 1);
  return shortened(arena, rescaled(arena, big::add(arena, value, half), formulaResultScale, Rounding::Floor));
}

/// The unscaled value, if a double holds it exactly.
static std::optional<int64_t> shortDigits(BigNumber value) {
  constexpr int64_t limit = int64_t{1} << 53;
  const __int128 digits = big::lowBits(value);
  return big::isSmall(value) && digits > -limit && digits < limit ? std::optional<int64_t>(digits) : std::nullopt;
}

/// A quotient that soon ends, as it does if the divisor's factors other than 2 and 5 divide the dividend.
static std::optional<BigNumber> shortQuotient(TextBuilder &arena, BigNumber a, BigNumber b) {
  const std::optional<int64_t> dividend = shortDigits(a), divisor = shortDigits(b);
  if (!dividend || !divisor || *divisor == 0)
    return std::nullopt;
  int64_t rest = *divisor, factor = 1, scale = int64_t{big::scale(a)} - big::scale(b);
  for (; rest % 2 == 0 || rest % 5 == 0; ++scale) {
    const int64_t part = rest % 10 == 0 ? 10 : rest % 2 == 0 ? 2 : 5;
    rest /= part;
    if (__builtin_mul_overflow(factor, 10 / part, &factor))
      return std::nullopt;
  }
  if (*dividend % rest != 0 || scale > formulaQuotientScale || scale < -formulaQuotientScale)
    return std::nullopt;
  return big::fromInteger(arena, __int128{*dividend / rest} * factor, static_cast<int32_t>(scale));
}

namespace fn {

Checked<BigNumber> formulaDivide(Frame &frame, BigNumber a, BigNumber b) {
  if (const std::optional<BigNumber> quotient = shortQuotient(frame.text, a, b))
    return shortened(frame.text, *quotient);
  const Checked<BigNumber> quotient =
      decimalDivideToScale(frame, a, b, formulaQuotientScale, static_cast<int64_t>(Rounding::HalfUp));
  return quotient.ok ? shortened(frame.text, quotient.value) : quotient;
}

Checked<BigNumber> formulaModulo(Frame &frame, BigNumber a, BigNumber b) {
  const Checked<BigNumber> times = decimalDivideToScale(frame, a, b, 0, static_cast<int64_t>(Rounding::Floor));
  return times.ok ? big::subtract(frame.text, a, big::multiply(frame.text, b, times.value)) : times;
}

BigNumber formulaFloor(Frame &frame, BigNumber value) {
  constexpr int32_t toleranceScale = formulaQuotientScale - 1;
  if (big::scale(value) >= toleranceScale && big::sign(value) > 0)
    value = big::add(frame.text, value, big::fromInteger(frame.text, 5, toleranceScale));
  return rescaled(frame.text, value, 0, Rounding::Floor);
}

BigNumber formulaToParity(Frame &frame, BigNumber value, int64_t remainder) {
  const BigNumber whole = rescaled(frame.text, formulaResult(frame, value), 0, Rounding::Up);
  if ((big::lowBits(whole) & 1) == remainder)
    return whole;
  return big::add(frame.text, whole, big::fromInteger(frame.text, big::sign(whole) < 0 ? -1 : 1));
}

} // namespace fn
} // namespace ktrc::rt
