// Rounding and roots. A mode is the number of an rt::Rounding.
#pragma once

#include "runtime/value/big_number.h"
#include "runtime/value/function.h"

namespace ktrc::rt {

Checked<double> roundByDigits(Frame &frame, double value, int64_t places, Rounding mode);

/// Rounds to the nearest without making the digits. Halfway between two results lies a decimal of at most 15 digits,
/// and a double's text is that decimal, or is on one side of it, just as the double is of the decimal's nearest double.
[[gnu::always_inline]] inline std::optional<double> roundByMidpoint(double value, int64_t places, Rounding mode) {
  constexpr double scales[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10};
  if (static_cast<uint64_t>(places) >= std::size(scales) || mode < Rounding::HalfUp || mode == Rounding::Unnecessary)
    return std::nullopt;
  const double scale = scales[places], magnitude = __builtin_fabs(value), below = __builtin_floor(magnitude * scale);
  if (!(below < 1e13)) [[unlikely]]
    return std::nullopt;
  const double midpoint = (below + 0.5) / scale;
  const bool tieGoesUp = mode == Rounding::HalfUp || (mode == Rounding::HalfCeiling && value > 0) ||
                         (mode == Rounding::HalfEven && static_cast<int64_t>(below) % 2 != 0);
  const bool up = (magnitude > midpoint) | ((magnitude == midpoint) & tieGoesUp);
  // Adding zero makes a zero positive.
  return __builtin_copysign((below + up) / scale, value) + 0.0;
}

namespace fn {

/// It is the Number's decimal text that is rounded, so 1.005 is a tie.
KTRC_FUNCTION inline Checked<double> roundNumber(Frame &frame, double value, int64_t places, int64_t mode) {
  if (const std::optional<double> rounded = roundByMidpoint(value, places, static_cast<Rounding>(mode))) [[likely]]
    return *rounded;
  return roundByDigits(frame, value, places, static_cast<Rounding>(mode));
}
KTRC_FUNCTION Checked<int64_t> roundInteger(Frame &frame, int64_t value, int64_t places, int64_t mode);
/// From the number that PDI uses: one of BigDecimal's, or -1 for a half towards positive.
KTRC_FUNCTION Checked<int64_t> roundingMode(Frame &frame, int64_t number);

KTRC_FUNCTION inline double ceilingNumber(double value) { return __builtin_ceil(value); }
KTRC_FUNCTION inline double floorNumber(double value) { return __builtin_floor(value); }
KTRC_FUNCTION inline double squareRoot(double value) { return __builtin_sqrt(value); }

} // namespace fn
} // namespace ktrc::rt
