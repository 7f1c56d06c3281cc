#include "runtime/numbers/decimal.h"

#include "runtime/text/unicode.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fast_float/fast_float.h>

namespace ktrc::rt {

Decimal::Decimal(int64_t value) : negative(value < 0) {
  const uint64_t magnitude = negative ? -static_cast<uint64_t>(value) : value;
  point = size_ = value == 0 ? 0 : std::to_chars(local_, std::end(local_), magnitude).ptr - local_;
}

char *Decimal::reserve(size_t count) {
  size_ = 0;
  if (count > sizeof local_)
    spill_ = std::make_unique_for_overwrite<char[]>(count);
  return data_ = count > sizeof local_ ? spill_.get() : local_;
}

void Decimal::stripZeros() {
  while (size_ > 0 && data_[size_ - 1] == '0')
    --size_;
}

void Decimal::round(int64_t count) {
  if (count < size_)
    cut(count, isTie(count) ? at(count - 1) & 1 : at(count) >= '5');
}

void Decimal::cut(int64_t count, bool up) {
  size_ = std::max<int64_t>(count, 0);
  if (!up)
    return stripZeros();
  while (size_ > 0 && data_[size_ - 1] == '9')
    --size_;
  if (size_ > 0) {
    ++data_[size_ - 1];
  } else {
    data_[size_++] = '1';
    ++point;
  }
}

std::optional<int64_t> Decimal::toInteger() const {
  if (size_ == 0)
    return 0;
  if (point > 19)
    return std::nullopt;
  uint64_t magnitude = 0;
  for (int64_t i = 0; i < point; ++i)
    magnitude = magnitude * 10 + (at(i) - '0');
  if (magnitude > uint64_t{INT64_MAX} + negative)
    return std::nullopt;
  return static_cast<int64_t>(negative ? -magnitude : magnitude);
}

double Decimal::toNumber() const {
  // No digit beyond these can move a double, except by being there.
  constexpr int64_t decisive = 800;
  char text[decisive + 32];
  char *end = std::ranges::copy(digits().substr(0, decisive), std::ranges::copy(Text("0."), text).out).out;
  if (digits().find_first_not_of('0', decisive) != Text::npos)
    *end++ = '1';
  *end++ = 'e';
  end = std::to_chars(end, std::end(text), std::clamp<int64_t>(point, -9999, 9999)).ptr;
  double magnitude = 0;
  fast_float::from_chars(text, end, magnitude);
  return negative ? -magnitude : magnitude;
}

void Decimal::writePlain(TextBuilder &out, int64_t integerDigits, int64_t decimals) const {
  char *end = out.reserve(std::max<int64_t>(integerDigits, 0) + std::max<int64_t>(decimals, 0) + 3);
  if (negative)
    *end++ = '-';
  for (int64_t i = std::min<int64_t>(integerDigits - 1, 0); i < integerDigits; ++i)
    *end++ = at(i);
  if (decimals > 0)
    *end++ = '.';
  for (int64_t i = 0; i < decimals; ++i)
    *end++ = at(integerDigits + i);
  out.advanceTo(end);
}

/// The zero of each run of ten digits that Java 8 knows in the basic plane, ASCII apart.
static constexpr char16_t zeros[] = {0x0660, 0x06F0, 0x07C0, 0x0966, 0x09E6, 0x0A66, 0x0AE6, 0x0B66, 0x0BE6,
                                     0x0C66, 0x0CE6, 0x0D66, 0x0E50, 0x0ED0, 0x0F20, 0x1040, 0x1090, 0x17E0,
                                     0x1810, 0x1946, 0x19D0, 0x1A80, 0x1A90, 0x1B50, 0x1BB0, 0x1C40, 0x1C50,
                                     0xA620, 0xA8D0, 0xA900, 0xA9D0, 0xAA50, 0xABF0, 0xFF10};

static std::optional<int> takeForeignDigit(Text &text) {
  const char *next = text.begin();
  const auto code = static_cast<int>(nextCodePoint(next));
  for (int zero : zeros)
    if (code >= zero && code < zero + 10) {
      text = {next, text.end()};
      return code - zero;
    }
  return std::nullopt;
}

static std::optional<int> takeDigit(Text &text) {
  if (text.empty())
    return std::nullopt;
  if (const int digit = text[0] - '0'; digit >= 0 && digit <= 9) {
    text.remove_prefix(1);
    return digit;
  }
  return text[0] & 0x80 ? takeForeignDigit(text) : std::nullopt;
}

int64_t DecimalReader::take(Text &text, bool beforePoint) {
  int64_t count = 0, size = number_.size(), point = number_.point;
  for (; const std::optional<int> digit = takeDigit(text); ++count) {
    digits_[size] = static_cast<char>('0' + *digit);
    const bool significant = size > 0 || *digit != 0;
    size += significant;
    point += significant - !beforePoint;
  }
  number_.resize(size);
  number_.point = point;
  return count;
}

bool DecimalReader::takeExponent(Text &text, bool negative) {
  constexpr int64_t beyondAnyNumber = int64_t{1} << 40;
  const size_t before = text.size();
  int64_t exponent = 0;
  while (const std::optional<int> digit = takeDigit(text))
    exponent = std::min(exponent * 10 + *digit, beyondAnyNumber);
  number_.point += negative ? -exponent : exponent;
  return text.size() < before;
}

/// True for a minus sign.
static bool takeSign(Text &text) { return !takeToken(text, "+") && takeToken(text, "-"); }

bool readDecimal(Text text, Decimal &number) {
  DecimalReader reader(number, text);
  number.negative = takeSign(text);
  int64_t count = reader.takeIntegerDigits(text);
  if (takeToken(text, "."))
    count += reader.takeDecimals(text);
  if ((takeToken(text, "e") || takeToken(text, "E")) && !reader.takeExponent(text, takeSign(text)))
    return false;
  return count > 0 && text.empty();
}

std::optional<int64_t> readJavaInteger(Text text) {
  Decimal number;
  number.negative = takeSign(text);
  return DecimalReader(number, text).takeIntegerDigits(text) > 0 && text.empty() ? number.toInteger() : std::nullopt;
}

static std::optional<double> readHexadecimalNumber(Text text) {
  double value = 0;
  if (text.find_first_of("pP") == Text::npos || text.starts_with('-') ||
      std::from_chars(text.begin(), text.end(), value, std::chars_format::hex) != std::from_chars_result{text.end()})
    return std::nullopt;
  return value;
}

std::optional<double> readJavaNumber(Text text) {
  // Starting with a digit rules out the words that only fast_float knows.
  if (double value = 0;
      text.size() > text.starts_with('-') && static_cast<unsigned>(text[text.starts_with('-')] - '0') < 10)
    if (const auto [end, error] = fast_float::from_chars(text.begin(), text.end(), value);
        end == text.end() && error == std::errc())
      return value;
  const auto isBlank = [](char c) { return static_cast<uint8_t>(c) <= ' '; };
  while (!text.empty() && isBlank(text.front()))
    text.remove_prefix(1);
  while (!text.empty() && isBlank(text.back()))
    text.remove_suffix(1);
  Text magnitude = text;
  const double sign = takeSign(magnitude) ? -1 : 1;
  if (magnitude == "NaN" || magnitude == "Infinity")
    return magnitude == "NaN" ? NAN : sign * INFINITY;
  if (!magnitude.empty() && Text("dDfF").find(text.back()) != Text::npos)
    text.remove_suffix(1), magnitude.remove_suffix(1);
  if (takeToken(magnitude, "0x") || takeToken(magnitude, "0X")) {
    const std::optional<double> value = readHexadecimalNumber(magnitude);
    return value ? sign * *value : value;
  }
  Decimal number;
  if (std::ranges::any_of(text, [](char c) { return c & 0x80; }) || !readDecimal(text, number))
    return std::nullopt;
  return number.toNumber();
}

} // namespace ktrc::rt
