#include "runtime/functions/arithmetic.h"

namespace ktrc::rt {

Failed failToOverflow(Frame &frame, int64_t a, const char *operation, int64_t b) {
  return frame.fail("overflow: ", a, " ", operation, " ", b, " is beyond the range of an Integer");
}

Failed failToDivideByZero(Frame &frame, int64_t dividend) { return frame.fail(dividend, " is divided by zero"); }

static Checked<BigNumber> withinLimit(Frame &frame, BigNumber result) {
  if (big::isWithinLimit(result))
    return result;
  return frame.fail("the result has more than ", big::limit, " digits");
}

static Checked<BigNumber> ofDivision(Frame &frame, BigNumber dividend, std::optional<BigNumber> result) {
  return result ? withinLimit(frame, *result) : frame.fail(big::plainText(dividend), " is divided by zero");
}

Checked<BigNumber> fn::multiplyBigNumber(Frame &frame, BigNumber a, BigNumber b) {
  return withinLimit(frame, big::multiply(frame.text, a, b));
}

Checked<BigNumber> fn::divideBigNumber(Frame &frame, BigNumber a, BigNumber b) {
  return ofDivision(frame, a, big::divideAsPdi(frame.text, a, b));
}

Checked<BigNumber> fn::divideBigNumberToPrecision(Frame &frame, BigNumber a, BigNumber b, int64_t precision,
                                                  int64_t mode) {
  if (precision < 0 || precision > big::limit)
    return frame.fail("the precision ", precision, " is not from 0 to ", big::limit);
  return ofDivision(frame, a,
                    big::divideAsPdi(frame.text, a, b, static_cast<int>(precision), static_cast<Rounding>(mode)));
}

Checked<BigNumber> fn::remainderBigNumber(Frame &frame, BigNumber a, BigNumber b) {
  return ofDivision(frame, a, big::remainder(frame.text, a, b));
}

Checked<BigNumber> fn::setScale(Frame &frame, BigNumber a, int64_t scale, int64_t mode) {
  if (scale < -big::limit || scale > big::limit)
    return frame.fail("cannot round to ", scale, " decimals: the limit is ", big::limit);
  if (const auto result = big::setScale(frame.text, a, static_cast<int32_t>(scale), static_cast<Rounding>(mode)))
    return *result;
  return frame.fail(big::plainText(a), " has more than ", scale, " decimals, and may not be rounded");
}

} // namespace ktrc::rt
