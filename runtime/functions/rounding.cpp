#include "runtime/functions/rounding.h"

#include "runtime/functions/arithmetic.h"

#include <algorithm>
#include <cmath>

namespace ktrc::rt {

/// Rounding to more places changes no Number or Integer, and rounding to fewer leaves nothing of one.
static int64_t usefulPlaces(int64_t places) { return std::clamp<int64_t>(places, -400, 400); }

Checked<double> roundByDigits(Frame &frame, double value, int64_t places, Rounding mode) {
  if (!std::isfinite(value))
    return value;
  const Checked<BigNumber> rounded =
      fn::setScale(frame, big::fromNumber(frame.text, value), usefulPlaces(places), static_cast<int64_t>(mode));
  return rounded.ok ? Checked<double>(big::toNumber(rounded.value)) : Failed();
}

Checked<int64_t> fn::roundInteger(Frame &frame, int64_t value, int64_t places, int64_t mode) {
  if (places >= 0)
    return value;
  const Checked<BigNumber> rounded = setScale(frame, big::fromInteger(frame.text, value), usefulPlaces(places), mode);
  if (!rounded.ok)
    return Failed();
  if (const std::optional<int64_t> result = big::toInteger(rounded.value))
    return *result;
  return frame.fail(value, " rounded to ", places, " places is beyond the range of an Integer");
}

Checked<int64_t> fn::roundingMode(Frame &frame, int64_t number) {
  if (number < -1 || number > static_cast<int64_t>(Rounding::Unnecessary))
    return frame.fail(number, " is not a rounding mode; they run from -1 to 7");
  return number < 0 ? static_cast<int64_t>(Rounding::HalfCeiling) : number;
}

} // namespace ktrc::rt
