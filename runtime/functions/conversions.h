// Conversions between types that need no mask, and the treatment of blank text that precedes a conversion.
#pragma once

#include "runtime/value/big_number.h"
#include "runtime/value/function.h"

namespace ktrc::rt {

/// Without the characters that Java's Character.isWhitespace accepts.
Text withoutLeadingWhitespace(Text text);
Text withoutTrailingWhitespace(Text text);
/// False for nearly every first or last byte of a text that needs no trimming.
inline bool mayBeWhitespace(char byte) { return static_cast<signed char>(byte) <= ' '; }

Failed failBeyondInteger(Frame &frame, double value);
Checked<bool> readBoolean(Frame &frame, Text text);

namespace fn {

KTRC_FUNCTION inline Text trimStart(Text text) {
  return !text.empty() && mayBeWhitespace(text.front()) ? withoutLeadingWhitespace(text) : text;
}
KTRC_FUNCTION inline Text trimEnd(Text text) {
  return !text.empty() && mayBeWhitespace(text.back()) ? withoutTrailingWhitespace(text) : text;
}
/// These two remove only U+0020.
KTRC_FUNCTION inline Text trimStartSpaces(Text text) {
  while (text.starts_with(' '))
    text.remove_prefix(1);
  return text;
}
KTRC_FUNCTION inline Text trimEndSpaces(Text text) {
  while (text.ends_with(' '))
    text.remove_suffix(1);
  return text;
}

KTRC_FUNCTION inline std::optional<Text> nullIfEmpty(Text text) {
  return text.empty() ? std::nullopt : std::optional(text);
}
/// Whether the text is empty or all white space.
KTRC_FUNCTION inline bool isBlank(Text text) { return trimStart(text).empty(); }
KTRC_FUNCTION inline Text emptyIfBlank(Text text) { return isBlank(text) ? text.substr(0, 0) : text; }
/// Whether the text is the marker in any case, followed by spaces or nothing.
KTRC_FUNCTION bool isNullMarker(Text text, Text marker);

KTRC_FUNCTION inline Checked<bool> parseBoolean(Frame &frame, Text text) {
  if (text.size() == 1 && (text[0] == 'Y' || text[0] == 'N'))
    return text[0] == 'Y';
  return readBoolean(frame, text);
}
KTRC_FUNCTION inline Text formatBoolean(bool value, bool inWords) {
  return inWords ? Text(&"falsetrue"[value ? 5 : 0], 5 - value) : Text(&"NY"[value], 1);
}

KTRC_FUNCTION inline int64_t booleanToInteger(bool value) { return value; }
KTRC_FUNCTION inline bool integerToBoolean(int64_t value) { return value != 0; }
KTRC_FUNCTION inline bool numberToBoolean(double value) { return __builtin_fabs(value) >= 1; }
KTRC_FUNCTION inline double integerToNumber(int64_t value) { return static_cast<double>(value); }

/// Cuts the fraction off.
KTRC_FUNCTION inline Checked<int64_t> truncateToInteger(Frame &frame, double value) {
  if (!(value >= -0x1p63 && value < 0x1p63)) [[unlikely]]
    return failBeyondInteger(frame, value);
  return static_cast<int64_t>(value);
}
/// Rounds half towards positive.
KTRC_FUNCTION inline Checked<int64_t> numberToInteger(Frame &frame, double value) {
  const double below = __builtin_floor(value);
  return truncateToInteger(frame, below + (value - below >= 0.5));
}

KTRC_FUNCTION inline BigNumber integerToBigNumber(Frame &frame, int64_t value) {
  return big::fromInteger(frame.text, value);
}
/// Goes by the Number's text.
KTRC_FUNCTION Checked<BigNumber> numberToBigNumber(Frame &frame, double value);
KTRC_FUNCTION inline bool bigNumberToBoolean(BigNumber value) { return big::sign(value) != 0; }
/// Cuts the fraction off.
KTRC_FUNCTION Checked<int64_t> bigNumberToInteger(Frame &frame, BigNumber value);
KTRC_FUNCTION inline double bigNumberToNumber(BigNumber value) { return big::toNumber(value); }

KTRC_FUNCTION inline int64_t dateToInteger(Date value) { return value.milliseconds; }
KTRC_FUNCTION inline Date integerToDate(int64_t milliseconds) { return {milliseconds}; }

/// `perSecond` is the number of the Integer's units in a second.
KTRC_FUNCTION inline Timestamp integerToTimestamp(int64_t value, int64_t perSecond) {
  const int64_t rest = value % perSecond;
  return {value / perSecond - (rest < 0), (rest < 0 ? rest + perSecond : rest) * (1'000'000'000 / perSecond)};
}
KTRC_FUNCTION inline Checked<int64_t> timestampToInteger(Frame &frame, Timestamp value, int64_t perSecond) {
  const __int128 units = __int128{value.seconds} * perSecond + value.nanoseconds / (1'000'000'000 / perSecond);
  if (units != static_cast<int64_t>(units)) [[unlikely]]
    return frame.fail("the Timestamp ", value.seconds, " seconds from 1970 is beyond the range of an Integer");
  return static_cast<int64_t>(units);
}
KTRC_FUNCTION inline Timestamp dateToTimestamp(Date value) { return integerToTimestamp(value.milliseconds, 1000); }
KTRC_FUNCTION inline Date timestampToDate(Timestamp value) {
  return {value.seconds * 1000 + value.nanoseconds / 1'000'000};
}

/// Its bytes in UTF-8.
KTRC_FUNCTION inline Binary stringToBinary(Text text) { return {text}; }

} // namespace fn
} // namespace ktrc::rt
