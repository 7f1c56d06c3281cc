// ECMAScript 5's operations on numbers and strings, for compiled scripts.
//
// A script can cut a surrogate pair in two. Between these functions each lone half is encoded as if it were a
// character, and no string leaves the script before ecmaWellFormed has seen it.
#pragma once

#include "runtime/functions/text.h"

#include <algorithm>
#include <bit>

namespace ktrc::rt {

namespace ecma {

uint32_t wrapLarge(double value);
inline uint32_t toUint32(double value) {
  return __builtin_fabs(value) < 0x1p63 ? static_cast<uint32_t>(static_cast<int64_t>(value)) : wrapLarge(value);
}

/// ToInteger, within bounds that no string reaches.
inline int64_t toPosition(double value) {
  return value != value ? 0 : static_cast<int64_t>(std::clamp(value, -0x1p53, 0x1p53));
}
inline int64_t within(int64_t position, int64_t length) { return std::clamp<int64_t>(position, 0, length); }
/// A negative position counts from the end.
inline int64_t fromEitherEnd(double value, int64_t length) {
  const int64_t position = toPosition(value);
  return within(position < 0 ? position + length : position, length);
}

Text cutUnits(Frame &frame, Text text, int64_t begin, int64_t end);
[[gnu::always_inline]] inline Text cut(Frame &frame, Text text, int64_t length, int64_t begin, int64_t end) {
  end = std::max(begin, end);
  if (static_cast<size_t>(length) == text.size()) [[likely]]
    return {text.data() + begin, static_cast<size_t>(end - begin)};
  return cutUnits(frame, text, begin, end);
}

Text mendHalves(Frame &frame, Text text, bool keepsLone);
/// Every half begins with this byte.
[[gnu::always_inline]] inline bool mayHoldHalf(Text text) { return findInText(text, "\xED") != Text::npos; }

} // namespace ecma

/// Settings: `name`.
struct NamedVariable {
  NamedVariable(const Settings &settings, const Site &site);
  std::optional<std::string> value;
};

namespace fn {

KTRC_FUNCTION inline std::optional<Text> valueOfVariable(const NamedVariable &variable) { return variable.value; }

/// Fails on an Integer that a double cannot hold.
KTRC_FUNCTION inline Checked<double> ecmaFromInteger(Frame &frame, int64_t value) {
  if (constexpr int64_t limit = int64_t{1} << 53; value < -limit || value > limit) [[unlikely]]
    return frame.fail("the Integer ", value, " is beyond 2^53, so a script cannot hold it exactly");
  return static_cast<double>(value);
}

KTRC_FUNCTION inline bool ecmaIsTrue(double value) { return value < 0 || value > 0; }
KTRC_FUNCTION inline bool ecmaIsNan(double value) { return value != value; }
KTRC_FUNCTION inline bool ecmaIsFinite(double value) { return __builtin_isfinite(value); }
KTRC_FUNCTION inline bool ecmaSameNumber(double a, double b) { return a == b; }
KTRC_FUNCTION inline bool ecmaNumberLess(double a, double b, bool orEqual) { return orEqual ? a <= b : a < b; }
KTRC_FUNCTION inline bool ecmaSameString(Text a, Text b) { return a == b; }
KTRC_FUNCTION bool ecmaStringLess(Text a, Text b, bool orEqual);

KTRC_FUNCTION inline double ecmaBitAnd(double a, double b) {
  return static_cast<int32_t>(ecma::toUint32(a) & ecma::toUint32(b));
}
KTRC_FUNCTION inline double ecmaBitOr(double a, double b) {
  return static_cast<int32_t>(ecma::toUint32(a) | ecma::toUint32(b));
}
KTRC_FUNCTION inline double ecmaBitXor(double a, double b) {
  return static_cast<int32_t>(ecma::toUint32(a) ^ ecma::toUint32(b));
}
KTRC_FUNCTION inline double ecmaShiftLeft(double a, double b) {
  return static_cast<int32_t>(ecma::toUint32(a) << ecma::toUint32(b) % 32);
}
KTRC_FUNCTION inline double ecmaShiftRight(double a, double b) {
  return static_cast<int32_t>(ecma::toUint32(a)) >> ecma::toUint32(b) % 32;
}
KTRC_FUNCTION inline double ecmaShiftUnsigned(double a, double b) {
  return ecma::toUint32(a) >> ecma::toUint32(b) % 32;
}

KTRC_FUNCTION inline double ecmaRound(double value) {
  const double below = __builtin_floor(value);
  return __builtin_copysign(below + (value - below >= 0.5), value);
}
KTRC_FUNCTION inline double ecmaMax(double a, double b) {
  if (__builtin_isunordered(a, b)) [[unlikely]]
    return a + b;
  // Without a branch. The two differ only for zeros of both signs, and then the result has none.
  return std::bit_cast<double>(std::bit_cast<uint64_t>(a > b ? a : b) & std::bit_cast<uint64_t>(b > a ? b : a));
}
KTRC_FUNCTION inline double ecmaMin(double a, double b) { return -ecmaMax(-a, -b); }
KTRC_FUNCTION double ecmaPow(double base, double exponent);

KTRC_FUNCTION void ecmaToString(TextBuilder &out, double value);
/// With 0 to 20 decimals.
KTRC_FUNCTION void ecmaToFixed(TextBuilder &out, double value, int64_t decimals);
KTRC_FUNCTION double ecmaToNumber(Text text);
KTRC_FUNCTION double ecmaParseFloat(Text text);
/// Unless it is `decimal`, a leading 0x means base 16 and, as in Rhino, a leading 0 means base 8.
KTRC_FUNCTION double ecmaParseInt(Text text, bool decimal);

KTRC_FUNCTION inline Text ecmaSubstring(Frame &frame, Text text, double from, double to) {
  const int64_t length = textLength(text);
  const int64_t a = ecma::within(ecma::toPosition(from), length), b = ecma::within(ecma::toPosition(to), length);
  return ecma::cut(frame, text, length, std::min(a, b), std::max(a, b));
}
KTRC_FUNCTION inline Text ecmaSubstr(Frame &frame, Text text, double from, double count) {
  const int64_t length = textLength(text), begin = ecma::fromEitherEnd(from, length);
  return ecma::cut(frame, text, length, begin, ecma::within(begin + ecma::toPosition(count), length));
}
KTRC_FUNCTION inline Text ecmaSlice(Frame &frame, Text text, double from, double to) {
  const int64_t length = textLength(text);
  return ecma::cut(frame, text, length, ecma::fromEitherEnd(from, length), ecma::fromEitherEnd(to, length));
}
KTRC_FUNCTION inline Text ecmaCharAt(Frame &frame, Text text, double index) {
  const int64_t length = textLength(text), position = ecma::toPosition(index);
  return ecma::cut(frame, text, length, ecma::within(position, length), ecma::within(position + 1, length));
}
/// `text[index]`.
KTRC_FUNCTION inline std::optional<Text> ecmaUnitAt(Frame &frame, Text text, double index) {
  const Text unit = index >= 0 && index == __builtin_floor(index) ? ecmaCharAt(frame, text, index) : Text();
  return unit.empty() ? std::nullopt : std::optional(unit);
}
/// PDI's substr, which rounds its arguments and fails on a start outside the text.
KTRC_FUNCTION inline Checked<Text> ecmaStrictSubstr(Frame &frame, Text text, double from, double count) {
  const int64_t length = textLength(text), begin = ecma::toPosition(ecmaRound(from));
  if (begin < 0 || begin > length) [[unlikely]]
    return frame.fail("substr cannot start at ", begin, " in a text of length ", length);
  return ecma::cut(frame, text, length, begin, std::min(begin + ecma::toPosition(ecmaRound(count)), length));
}
KTRC_FUNCTION double ecmaCharCodeAt(Text text, double index);
KTRC_FUNCTION double ecmaIndexOf(Text text, Text sought, double from);
KTRC_FUNCTION double ecmaLastIndexOf(Text text, Text sought);
KTRC_FUNCTION Text ecmaTrim(Text text);
/// What PDI's lpad and rpad add to the text: whole fillers, so maybe more than it lacks.
KTRC_FUNCTION Checked<Text> scriptPadding(Frame &frame, Text text, Text filler, double size);

/// Makes one character of two halves that have come together.
KTRC_FUNCTION inline Text ecmaPairHalves(Frame &frame, Text text) {
  return ecma::mayHoldHalf(text) ? ecma::mendHalves(frame, text, true) : text;
}
/// A lone half becomes a question mark, as when Java writes it.
KTRC_FUNCTION inline Text ecmaWellFormed(Frame &frame, Text text) {
  return ecma::mayHoldHalf(text) ? ecma::mendHalves(frame, text, false) : text;
}

} // namespace fn
} // namespace ktrc::rt
