// A number as a run of decimal digits: the form in which every number is read from text and written to it.
#pragma once

#include "runtime/value/text_builder.h"

#include <memory>
#include <string>

namespace ktrc::rt {

inline constexpr double powersOfTen[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                         1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

class Decimal {
public:
  Decimal() = default;
  explicit Decimal(int64_t value);
  /// The digits of Java 8's Double.toString, without zeros at the end. The value is finite.
  explicit Decimal(double value);
  Decimal(const Decimal &) = delete;
  Decimal &operator=(const Decimal &) = delete;

  /// In ASCII. The first is not 0, so zero has none.
  Text digits() const { return {data_, static_cast<size_t>(size_)}; }
  int64_t size() const { return size_; }
  /// 0 outside the digits.
  char at(int64_t index) const { return index >= 0 && index < size_ ? data_[index] : '0'; }
  /// Discards the digits, and makes room for at most `count`.
  char *reserve(size_t count);
  void resize(int64_t size) { size_ = size; }

  void stripZeros();
  /// Whether keeping `count` digits drops exactly half a unit. Zeros must have been stripped.
  bool isTie(int64_t count) const { return size_ == count + 1 && at(count) == '5'; }
  /// Keeps `count` digits, rounding half to even. Zeros must have been stripped.
  void round(int64_t count);
  void cut(int64_t count, bool up);

  /// Nothing if it is beyond 64 bits. A fraction is cut off.
  std::optional<int64_t> toInteger() const;
  double toNumber() const;
  /// Writes the sign and the digits as if `integerDigits` came before the point.
  void writePlain(TextBuilder &out, int64_t integerDigits, int64_t decimals) const;

  bool negative = false;
  /// How many digits come before the decimal point. It may be negative, or more than there are.
  int64_t point = 0;

private:
  char local_[48];
  std::unique_ptr<char[]> spill_;
  char *data_ = local_;
  int64_t size_ = 0;
};

/// Reads what Java's BigDecimal constructor reads, such as "-1.50" or "+1e-5". Zeros at the end are kept.
bool readDecimal(Text text, Decimal &number);

/// As Java 8's Double.toString: "1.0", "1.0E-5", "NaN".
void writeJavaNumber(TextBuilder &out, double value);
std::string javaNumberText(double value);
/// As Java's Double.parseDouble.
std::optional<double> readJavaNumber(Text text);
/// As Java's Long.parseLong.
std::optional<int64_t> readJavaInteger(Text text);

/// Fills a Decimal from text, whose digits may be of any script.
class DecimalReader {
public:
  /// `text` holds all that will be read.
  DecimalReader(Decimal &number, Text text) : number_(number), digits_(number.reserve(text.size())) {
    number.point = 0;
  }

  /// These take what they can from the front of the text, and say how many digits that was.
  int64_t takeIntegerDigits(Text &text) { return take(text, true); }
  int64_t takeDecimals(Text &text) { return take(text, false); }
  /// The digits after an exponent's sign. False if there are none.
  bool takeExponent(Text &text, bool negative);

private:
  int64_t take(Text &text, bool beforePoint);

  Decimal &number_;
  char *digits_;
};

/// Takes the token from the front of the text, if it is there.
inline bool takeToken(Text &text, Text token) {
  return text.starts_with(token) && (text.remove_prefix(token.size()), true);
}

} // namespace ktrc::rt
