#include "runtime/functions/conversions.h"

#include "runtime/text/unicode.h"

#include <algorithm>

namespace ktrc::rt {

Text withoutLeadingWhitespace(Text text) {
  for (const char *next = text.begin(); !text.empty() && isWhitespace(nextCodePoint(next));)
    text = {next, text.end()};
  return text;
}

Text withoutTrailingWhitespace(Text text) {
  for (const char *last = text.end(); !text.empty() && isWhitespace(previousCodePoint(last));)
    text = {text.begin(), last};
  return text;
}

bool fn::isNullMarker(Text text, Text marker) {
  const Text content = trimEndSpaces(text), word = trimEndSpaces(marker);
  return text.size() - content.size() >= marker.size() - word.size() && compareFolded(content, word) == 0;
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
