#include "runtime/functions/conversions.h"

#include "runtime/numbers/decimal.h"

#include <algorithm>

namespace ktrc::rt {

static bool isAsciiWhitespace(char c) { return (c >= '\t' && c <= '\r') || (c >= 0x1C && c <= ' '); }

/// All the others are three bytes long. The no-break spaces are not among them.
static bool isWideWhitespace(Text bytes) {
  constexpr Text all =
      "\u1680\u180E\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200A\u2028\u2029\u205F\u3000";
  return bytes.size() == 3 && (bytes[0] & 0xFC) == 0xE0 && all.find(bytes) != Text::npos;
}

Text withoutLeadingWhitespace(Text text) {
  while (!text.empty() && (isAsciiWhitespace(text.front()) || isWideWhitespace(text.substr(0, 3))))
    text.remove_prefix(text.front() & 0x80 ? 3 : 1);
  return text;
}

Text withoutTrailingWhitespace(Text text) {
  while (!text.empty() &&
         (isAsciiWhitespace(text.back()) || (text.size() >= 3 && isWideWhitespace(text.substr(text.size() - 3)))))
    text.remove_suffix(text.back() & 0x80 ? 3 : 1);
  return text;
}

bool fn::isNullMarker(Text text, Text marker) {
  return text.size() >= marker.size() && equalsIgnoringAsciiCase(text.substr(0, marker.size()), marker) &&
         trimStartSpaces(text.substr(marker.size())).empty();
}

Failed failBeyondInteger(Frame &frame, double value) {
  return frame.fail("the Number ", javaNumberText(value), " is beyond the range of an Integer");
}

Checked<BigNumber> fn::numberToBigNumber(Frame &frame, double value) {
  if (!__builtin_isfinite(value))
    return frame.fail("the Number ", javaNumberText(value), " cannot be a BigNumber");
  return big::fromNumber(frame.text, value);
}

Checked<int64_t> fn::bigNumberToInteger(Frame &frame, BigNumber value) {
  if (const std::optional<int64_t> integer = big::toInteger(value))
    return *integer;
  return frame.fail("the BigNumber ", big::plainText(value), " is beyond the range of an Integer");
}

Checked<bool> readBoolean(Frame &frame, Text text) {
  const Text word = fn::trimEnd(fn::trimStart(text));
  const auto isOneOf = [&](std::initializer_list<Text> words) {
    return std::ranges::any_of(words, [&](Text known) { return equalsIgnoringAsciiCase(word, known); });
  };
  if (isOneOf({"true", "1", "y", "yes", "t"}))
    return true;
  if (isOneOf({"false", "0", "n", "no", "f"}))
    return false;
  return frame.fail(quote(text), " is not a Boolean: Y, YES, TRUE, T, 1, N, NO, FALSE, F or 0");
}

} // namespace ktrc::rt
