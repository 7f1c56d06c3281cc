// The digits that Java 8 prints for a double. They are nearly always the shortest that identify it.
#include "runtime/numbers/decimal.h"

#include <charconv>
#include <cmath>

namespace ktrc::rt {

/// Shortest digits, or else exactly `count`.
static void setDigits(Decimal &number, double magnitude, std::optional<int> count = {}) {
  char text[40];
  constexpr auto form = std::chars_format::scientific;
  const char *end = count ? std::to_chars(text, std::end(text), magnitude, form, *count - 1).ptr
                          : std::to_chars(text, std::end(text), magnitude, form).ptr;
  const bool negative = number.negative;
  readDecimal({text, end}, number);
  number.negative = negative;
}

Decimal::Decimal(double value) : negative(std::signbit(value)) {
  if (value != 0)
    setDigits(*this, std::abs(value));
  stripZeros();
}

void writeJavaNumber(TextBuilder &out, double value) {
  if (!std::isfinite(value))
    return out.append(std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity");
  const Decimal number(value);
  const bool plain = number.point > -3 && number.point <= 7;
  const int64_t point = plain ? number.point : 1;
  char *end = out.reserve(32);
  if (number.negative)
    *end++ = '-';
  for (int64_t i = std::min<int64_t>(point - 1, 0); i < point; ++i)
    *end++ = number.at(i);
  *end++ = '.';
  for (int64_t i = point; i < std::max(number.size(), point + 1); ++i)
    *end++ = number.at(i);
  if (!plain) {
    *end++ = 'E';
    end = std::to_chars(end, end + 4, number.point - 1).ptr;
  }
  out.advanceTo(end);
}

std::string javaNumberText(double value) {
  TextBuilder text;
  writeJavaNumber(text, value);
  return std::string(text.current());
}

} // namespace ktrc::rt
