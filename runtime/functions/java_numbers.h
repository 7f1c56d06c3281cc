// Numbers as Java's operators, Math and BigDecimal treat them. An `int` is an Integer within 32 bits.
#pragma once

#include "runtime/value/big_number.h"
#include "runtime/value/function.h"

namespace ktrc::rt::fn {

KTRC_FUNCTION inline int64_t wrappingAdd(int64_t a, int64_t b) { return static_cast<int64_t>(uint64_t(a) + b); }
KTRC_FUNCTION inline int64_t wrappingSubtract(int64_t a, int64_t b) { return static_cast<int64_t>(uint64_t(a) - b); }
KTRC_FUNCTION inline int64_t wrappingMultiply(int64_t a, int64_t b) { return static_cast<int64_t>(uint64_t(a) * b); }
KTRC_FUNCTION inline Checked<int64_t> wrappingDivide(Frame &frame, int64_t a, int64_t b) {
  if (b == 0) [[unlikely]]
    return frame.fail("cannot divide ", a, " by zero");
  return b == -1 ? wrappingSubtract(0, a) : a / b;
}

KTRC_FUNCTION inline int64_t longAnd(int64_t a, int64_t b) { return a & b; }
KTRC_FUNCTION inline int64_t longOr(int64_t a, int64_t b) { return a | b; }
KTRC_FUNCTION inline int64_t longXor(int64_t a, int64_t b) { return a ^ b; }
KTRC_FUNCTION inline int64_t longShiftLeft(int64_t a, int64_t count) { return a << (count & 63); }
KTRC_FUNCTION inline int64_t longShiftRight(int64_t a, int64_t count) { return a >> (count & 63); }
KTRC_FUNCTION inline int64_t longShiftInZeros(int64_t a, int64_t count) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) >> (count & 63));
}
/// The low bits, as a signed number.
KTRC_FUNCTION inline int64_t narrowInteger(int64_t value, int64_t bits) { return value << (64 - bits) >> (64 - bits); }
KTRC_FUNCTION inline double narrowToFloat(double value) { return static_cast<float>(value); }
/// Cuts towards zero, and stops at the ends of a signed number of so many bits. NaN gives 0.
KTRC_FUNCTION inline int64_t saturateToInteger(double value, int64_t bits) {
  const int64_t most = INT64_MAX >> (64 - bits);
  const auto limit = static_cast<double>(uint64_t{1} << (bits - 1));
  return value != value ? 0 : value >= limit ? most : value <= -limit ? ~most : static_cast<int64_t>(value);
}

/// All three are false for NaN.
KTRC_FUNCTION inline bool doubleEqual(double a, double b) { return a == b; }
KTRC_FUNCTION inline bool doubleBelow(double a, double b) { return a < b; }
KTRC_FUNCTION inline bool doubleAtMost(double a, double b) { return a <= b; }

/// A half goes towards positive.
KTRC_FUNCTION inline double doubleRound(double value) {
  const double below = __builtin_floor(value);
  return below + (value - below >= 0.5);
}
KTRC_FUNCTION inline double doubleRint(double value) { return __builtin_rint(value); }
KTRC_FUNCTION inline double doubleSignum(double value) { return value > 0 ? 1 : value < 0 ? -1 : value; }
KTRC_FUNCTION inline double doubleMax(double a, double b) {
  return a != a || a > b || (a == b && !__builtin_signbit(a)) ? a : b;
}
KTRC_FUNCTION inline double doubleMin(double a, double b) { return -doubleMax(-a, -b); }
KTRC_FUNCTION inline double doublePow(double base, double exponent) {
  // C gives 1 for these.
  const bool undefined = exponent != exponent || (__builtin_isinf(exponent) && __builtin_fabs(base) == 1);
  return undefined ? __builtin_nan("") : __builtin_pow(base, exponent);
}
KTRC_FUNCTION inline double doubleExp(double value) { return __builtin_exp(value); }
KTRC_FUNCTION inline double doubleLog(double value) { return __builtin_log(value); }
KTRC_FUNCTION inline double doubleLog10(double value) { return __builtin_log10(value); }
KTRC_FUNCTION inline double doubleSin(double value) { return __builtin_sin(value); }
KTRC_FUNCTION inline double doubleCos(double value) { return __builtin_cos(value); }
KTRC_FUNCTION inline double doubleTan(double value) { return __builtin_tan(value); }
KTRC_FUNCTION inline double doubleAsin(double value) { return __builtin_asin(value); }
KTRC_FUNCTION inline double doubleAcos(double value) { return __builtin_acos(value); }
KTRC_FUNCTION inline double doubleAtan(double value) { return __builtin_atan(value); }
KTRC_FUNCTION inline double doubleAcosh(double value) { return __builtin_acosh(value); }
KTRC_FUNCTION inline double doubleSinh(double value) { return __builtin_sinh(value); }
KTRC_FUNCTION inline double doubleCosh(double value) { return __builtin_cosh(value); }
KTRC_FUNCTION inline double doubleTanh(double value) { return __builtin_tanh(value); }
KTRC_FUNCTION inline double doubleCbrt(double value) { return __builtin_cbrt(value); }
KTRC_FUNCTION inline double doubleHypot(double x, double y) { return __builtin_hypot(x, y); }
KTRC_FUNCTION inline double doubleAtan2(double y, double x) { return __builtin_atan2(y, x); }

KTRC_FUNCTION inline int64_t decimalScale(BigNumber value) { return big::scale(value); }
KTRC_FUNCTION inline int64_t decimalPrecision(BigNumber value) { return big::precision(value); }
KTRC_FUNCTION inline BigNumber decimalStripped(Frame &frame, BigNumber value) {
  return big::stripZeros(frame.text, value);
}
KTRC_FUNCTION inline void decimalPlainText(TextBuilder &out, BigNumber value) { big::writePlain(out, value); }
/// The double's binary value, with every digit.
KTRC_FUNCTION Checked<BigNumber> decimalOfDouble(Frame &frame, double value);
/// It fails if the quotient does not end.
KTRC_FUNCTION Checked<BigNumber> decimalDivide(Frame &frame, BigNumber a, BigNumber b);
/// A mode is the number of an rt::Rounding.
KTRC_FUNCTION Checked<BigNumber> decimalDivideToScale(Frame &frame, BigNumber a, BigNumber b, int64_t scale,
                                                      int64_t mode);

} // namespace ktrc::rt::fn
