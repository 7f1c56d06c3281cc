// The tokens of a date's text. A method that finds nothing leaves the position alone, unless it says otherwise.
#pragma once

#include "runtime/value/value.h"

#include <span>
#include <string>

namespace ktrc::rt {

class DateScanner {
public:
  struct Digits {
    /// It sticks a little above 2^32.
    int64_t value = 0;
    int count = 0;
  };
  enum class Colon : uint8_t { Required, Absent, Optional };

  explicit DateScanner(Text text) : rest_(text) {}

  Text rest() const { return rest_; }
  bool atEnd() const { return rest_.empty(); }

  bool accept(Text literal) {
    const bool found = literal.size() == 1 ? rest_.starts_with(literal[0]) : rest_.starts_with(literal);
    rest_.remove_prefix(found ? literal.size() : 0);
    return found;
  }
  bool acceptOneOf(Text characters) { return !atEnd() && characters.contains(rest_[0]) && accept(rest_.substr(0, 1)); }
  bool acceptIgnoringCase(Text word);
  /// The index of the longest name that is next, in any case.
  std::optional<int> name(std::span<const std::string> names);
  /// Returns how many spaces and tabs there were.
  int skipBlanks() {
    int count = 0;
    while (accept(" ") || accept("\t"))
      ++count;
    return count;
  }

  /// Digits of any script.
  Digits digits(int most = INT32_MAX);
  /// Reads digits as a fraction of a second, in nanoseconds.
  std::optional<int32_t> fraction(int most = INT32_MAX);
  /// A sign and the hours of a zone offset, in milliseconds. On failure the position is undefined.
  std::optional<int32_t> offsetHours(int leastDigits);
  /// The same with minutes, which only Colon::Optional can do without.
  std::optional<int32_t> offset(Colon colon, int leastHourDigits = 2);

private:
  Text rest_;
};

} // namespace ktrc::rt
