#include "runtime/functions/java_classes.h"

#include "runtime/functions/arithmetic.h"
#include "runtime/functions/java_strings.h"
#include "runtime/functions/parts.h"
#include "runtime/regex/regex.h"

#include <charconv>
#include <utf8proc.h>

namespace ktrc::rt::fn {

Checked<Text> stringNormalize(Frame &frame, Text text, Text form) {
  if (isAscii(text))
    return text;
  const auto options =
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | (form.ends_with('C') ? UTF8PROC_COMPOSE : UTF8PROC_DECOMPOSE) |
                                     (form.starts_with("NFK") ? UTF8PROC_COMPAT : 0));
  const auto *bytes = reinterpret_cast<const utf8proc_uint8_t *>(text.data());
  const utf8proc_ssize_t count = utf8proc_decompose(bytes, std::ssize(text), nullptr, 0, options);
  if (count < 0)
    return frame.fail("cannot normalize ", quote(text));
  // The characters are decomposed in the arena, and then encoded where they lie.
  constexpr size_t unit = sizeof(utf8proc_int32_t);
  frame.text.begin();
  char *start = frame.text.reserve((count + 2) * unit);
  start += -reinterpret_cast<uintptr_t>(start) % unit;
  auto *characters = reinterpret_cast<utf8proc_int32_t *>(start);
  utf8proc_decompose(bytes, std::ssize(text), characters, count, options);
  const utf8proc_ssize_t size = utf8proc_reencode(characters, count, options);
  frame.text.advanceTo(start + size);
  return Text(start, size);
}

Checked<Text> stringReplaceMatches(Frame &frame, Text text, Text pattern, Text replacement, bool firstOnly) {
  try {
    frame.text.begin();
    const bool found = Regex::cached(pattern).replace(frame.text, text, Replacement::withGroups(replacement),
                                                      firstOnly ? 1 : SIZE_MAX);
    return found ? frame.text.current() : text;
  } catch (const Error &error) {
    return frame.fail(error.what());
  }
}

Checked<Binary> stringSplitAtMatches(Frame &frame, Text text, Text pattern, int64_t limit) {
  thread_local std::vector<Text> found;
  try {
    Regex::cached(pattern).split(text, found, static_cast<int>(limit));
  } catch (const Error &error) {
    return frame.fail(error.what());
  }
  PartsBuilder parts(frame.text, text);
  for (const Text part : found)
    parts.add(part.empty() ? text.substr(0, 0) : part);
  return parts.finish();
}

Status builderReplace(Frame &frame, TextBuilder &out, Text text, int64_t begin, int64_t end, Text with) {
  const Checked<Text> old =
      stringSubstring(frame, text, begin, std::min<int64_t>(end, static_cast<int64_t>(utf16Length(text))));
  if (!old.ok)
    return Failed();
  out.append({text.begin(), old.value.begin()});
  out.append(with);
  out.append({old.value.end(), text.end()});
  return {};
}

Status builderDeleteAt(Frame &frame, TextBuilder &out, Text text, int64_t position) {
  return stringCharAt(frame, text, position).ok ? builderReplace(frame, out, text, position, position + 1, "")
                                                : Failed();
}

void builderReverse(TextBuilder &out, Text text) {
  for (const char *cursor = text.end(); cursor > text.begin();)
    appendCodePoint(out, previousCodePoint(cursor));
}

static bool isRadix(int64_t radix) { return radix >= 2 && radix <= 36; }

void longToText(TextBuilder &out, int64_t value, int64_t radix, int64_t bits) {
  constexpr size_t longest = 65;
  const int base = isRadix(radix) ? static_cast<int>(radix) : 10;
  char *start = out.reserve(longest);
  out.advanceTo(bits == 0 ? std::to_chars(start, start + longest, value, base).ptr
                          : std::to_chars(start, start + longest, value & UINT64_MAX >> (64 - bits), base).ptr);
}

Checked<int64_t> longOfText(Frame &frame, Text text, int64_t radix) {
  const Text digits = text.substr(text.starts_with('+') && !text.starts_with("+-"));
  if (int64_t value = 0;
      isRadix(radix) && std::from_chars(digits.begin(), digits.end(), value, static_cast<int>(radix)) ==
                            std::from_chars_result{digits.end()})
    return value;
  return frame.fail(quote(text), " is not a long in the radix ", radix);
}

double floatAsWritten(double value) {
  char text[32];
  std::from_chars(
      text, std::to_chars(text, std::end(text), static_cast<float>(value), std::chars_format::scientific).ptr, value);
  return value;
}

Checked<BigNumber> decimalPower(Frame &frame, BigNumber value, int64_t exponent) {
  if (exponent < 0)
    return frame.fail("the exponent ", exponent, " is negative");
  if (exponent == 0)
    return big::fromInteger(frame.text, 1);
  Checked<BigNumber> power = decimalPower(frame, value, exponent / 2);
  if (power.ok)
    power = multiplyBigNumber(frame, power.value, power.value);
  return power.ok && exponent % 2 != 0 ? multiplyBigNumber(frame, power.value, value) : power;
}

Checked<BigNumber> decimalTimesPowerOfTen(Frame &frame, BigNumber value, int64_t places) {
  if (places < -big::limit || places > big::limit)
    return frame.fail("cannot move a decimal point by ", places, " places");
  return multiplyBigNumber(frame, value, big::fromInteger(frame.text, 1, static_cast<int32_t>(-places)));
}

Checked<BigNumber> decimalMovePoint(Frame &frame, BigNumber value, int64_t places) {
  const Checked<BigNumber> moved = decimalTimesPowerOfTen(frame, value, places);
  return moved.ok && big::scale(moved.value) < 0 ? big::dropZeroFraction(frame.text, moved.value) : moved;
}

static Status checkContext(Frame &frame, int64_t precision, int64_t mode) {
  if (precision < 0 || precision > big::limit)
    return frame.fail("the precision ", precision, " is not from 0 to ", big::limit);
  if (mode < 0 || mode > static_cast<int64_t>(Rounding::Unnecessary))
    return frame.fail(mode, " is not a rounding mode");
  return {};
}

Checked<BigNumber> decimalRound(Frame &frame, BigNumber value, int64_t precision, int64_t mode) {
  if (!checkContext(frame, precision, mode).ok)
    return Failed();
  if (const auto rounded = big::round(frame.text, value, static_cast<int>(precision), static_cast<Rounding>(mode)))
    return *rounded;
  return frame.fail(big::plainText(value), " needs rounding");
}

Checked<BigNumber> decimalDivideToPrecision(Frame &frame, BigNumber a, BigNumber b, int64_t precision, int64_t mode) {
  if (!checkContext(frame, precision, mode).ok)
    return Failed();
  if (const auto quotient = big::divide(frame.text, a, b, static_cast<int>(precision), static_cast<Rounding>(mode)))
    return *quotient;
  return frame.fail(big::plainText(a), " / ", big::plainText(b),
                    big::sign(b) == 0 ? " is a division by zero" : " needs rounding");
}

} // namespace ktrc::rt::fn
