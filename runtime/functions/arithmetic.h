// Arithmetic on each type of number. An Integer never wraps around. A BigNumber has the scale that Java gives it.
#pragma once

#include "runtime/value/big_number.h"
#include "runtime/value/function.h"

namespace ktrc::rt {

Failed failToOverflow(Frame &frame, int64_t a, const char *operation, int64_t b);
Failed failToDivideByZero(Frame &frame, int64_t dividend);

namespace fn {

KTRC_FUNCTION inline Checked<int64_t> addInteger(Frame &frame, int64_t a, int64_t b) {
  if (int64_t sum; !__builtin_add_overflow(a, b, &sum)) [[likely]]
    return sum;
  return failToOverflow(frame, a, "+", b);
}
KTRC_FUNCTION inline Checked<int64_t> subtractInteger(Frame &frame, int64_t a, int64_t b) {
  if (int64_t difference; !__builtin_sub_overflow(a, b, &difference)) [[likely]]
    return difference;
  return failToOverflow(frame, a, "-", b);
}
KTRC_FUNCTION inline Checked<int64_t> multiplyInteger(Frame &frame, int64_t a, int64_t b) {
  if (int64_t product; !__builtin_mul_overflow(a, b, &product)) [[likely]]
    return product;
  return failToOverflow(frame, a, "*", b);
}
/// Cuts towards zero.
KTRC_FUNCTION inline Checked<int64_t> divideInteger(Frame &frame, int64_t a, int64_t b) {
  if (b == 0 || (b == -1 && a == INT64_MIN)) [[unlikely]]
    return b == 0 ? failToDivideByZero(frame, a) : failToOverflow(frame, a, "/", b);
  return a / b;
}
/// A remainder has the sign of `a`.
KTRC_FUNCTION inline Checked<int64_t> remainderInteger(Frame &frame, int64_t a, int64_t b) {
  if (b == 0) [[unlikely]]
    return failToDivideByZero(frame, a);
  return b == -1 ? 0 : a % b;
}
KTRC_FUNCTION inline Checked<int64_t> negateInteger(Frame &frame, int64_t a) { return subtractInteger(frame, 0, a); }
KTRC_FUNCTION inline Checked<int64_t> absInteger(Frame &frame, int64_t a) {
  if (a == INT64_MIN) [[unlikely]]
    return negateInteger(frame, a);
  return a < 0 ? -a : a;
}

KTRC_FUNCTION inline double addNumber(double a, double b) { return a + b; }
KTRC_FUNCTION inline double subtractNumber(double a, double b) { return a - b; }
KTRC_FUNCTION inline double multiplyNumber(double a, double b) { return a * b; }
KTRC_FUNCTION inline double divideNumber(double a, double b) { return a / b; }
KTRC_FUNCTION inline double remainderNumber(double a, double b) { return __builtin_fmod(a, b); }
KTRC_FUNCTION inline double negateNumber(double a) { return -a; }
KTRC_FUNCTION inline double absNumber(double a) { return __builtin_fabs(a); }

KTRC_FUNCTION inline BigNumber addBigNumber(Frame &frame, BigNumber a, BigNumber b) {
  return big::add(frame.text, a, b);
}
KTRC_FUNCTION inline BigNumber subtractBigNumber(Frame &frame, BigNumber a, BigNumber b) {
  return big::subtract(frame.text, a, b);
}
/// As in Java. PDI follows it with dropZeroFraction.
KTRC_FUNCTION Checked<BigNumber> multiplyBigNumber(Frame &frame, BigNumber a, BigNumber b);
/// As in PDI: exactly, or to 34 digits if the quotient does not end, and then dropZeroFraction.
KTRC_FUNCTION Checked<BigNumber> divideBigNumber(Frame &frame, BigNumber a, BigNumber b);
/// The same, under a precision that is 0 for none. A mode is the number of an rt::Rounding.
KTRC_FUNCTION Checked<BigNumber> divideBigNumberToPrecision(Frame &frame, BigNumber a, BigNumber b, int64_t precision,
                                                            int64_t mode);
/// As in Java. PDI follows it with dropZeroFraction.
KTRC_FUNCTION Checked<BigNumber> remainderBigNumber(Frame &frame, BigNumber a, BigNumber b);
KTRC_FUNCTION inline BigNumber negateBigNumber(Frame &frame, BigNumber a) { return big::negate(frame.text, a); }
KTRC_FUNCTION inline BigNumber absBigNumber(Frame &frame, BigNumber a) {
  return big::sign(a) < 0 ? big::negate(frame.text, a) : a;
}
KTRC_FUNCTION inline BigNumber dropZeroFraction(Frame &frame, BigNumber a) {
  return big::dropZeroFraction(frame.text, a);
}
KTRC_FUNCTION Checked<BigNumber> setScale(Frame &frame, BigNumber a, int64_t scale, int64_t mode);
/// -1, 0 or 1.
KTRC_FUNCTION inline int64_t compareBigNumber(BigNumber a, BigNumber b) { return big::compare(a, b); }

} // namespace fn
} // namespace ktrc::rt
