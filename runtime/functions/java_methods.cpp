#include "runtime/functions/java_numbers.h"
#include "runtime/functions/java_strings.h"
#include "runtime/functions/parts.h"
#include "runtime/functions/text.h"
#include "runtime/output/java_order.h"
#include "runtime/text/unicode.h"

#include <algorithm>
#include <charconv>

namespace ktrc::rt::fn {

Checked<BigNumber> decimalOfDouble(Frame &frame, double value) {
  if (!__builtin_isfinite(value))
    return frame.fail(javaNumberText(value), " cannot be a BigDecimal");
  return big::fromNumberExactly(frame.text, value);
}

static Checked<BigNumber> quotientOrFailure(Frame &frame, std::optional<BigNumber> quotient, BigNumber a, BigNumber b) {
  if (quotient)
    return *quotient;
  if (big::sign(b) == 0)
    return frame.fail("cannot divide ", big::plainText(a), " by zero");
  return frame.fail(big::plainText(a), " / ", big::plainText(b), " needs rounding");
}

Checked<BigNumber> decimalDivide(Frame &frame, BigNumber a, BigNumber b) {
  return quotientOrFailure(frame, big::divide(frame.text, a, b, 0, Rounding::Unnecessary), a, b);
}

Checked<BigNumber> decimalDivideToScale(Frame &frame, BigNumber a, BigNumber b, int64_t scale, int64_t mode) {
  if (scale < -big::limit || scale > big::limit)
    return frame.fail("the scale ", scale, " is out of range");
  if (mode < 0 || mode > static_cast<int64_t>(Rounding::Unnecessary))
    return frame.fail(mode, " is not a rounding mode");
  return quotientOrFailure(
      frame, big::divideToScale(frame.text, a, b, static_cast<int32_t>(scale), static_cast<Rounding>(mode)), a, b);
}

Checked<Text> stringSubstring(Frame &frame, Text text, int64_t begin, int64_t end) {
  const int64_t length = textLength(text);
  if (begin < 0 || begin > end || end > length)
    return frame.fail("the range from ", begin, " to ", end, " is not within ", quote(text));
  return static_cast<size_t>(length) == text.size() ? text.substr(begin, end - begin) : substring(text, begin, end);
}

Checked<int64_t> stringCharAt(Frame &frame, Text text, int64_t position) {
  int64_t found = -1, index = 0;
  forEachUnit(text, [&](char16_t unit) { found = index++ == position ? unit : found; });
  if (found < 0)
    return frame.fail("the position ", position, " is not within ", quote(text));
  return found;
}

Status stringOfChar(Frame &frame, TextBuilder &out, int64_t codePoint) {
  if (codePoint < 0 || codePoint > 0x10FFFF || isSurrogate(codePoint))
    return frame.fail(codePoint, " is not the code of a whole character");
  appendCodePoint(out, codePoint);
  return {};
}

static int64_t positionOf(Text text, size_t offset) {
  return offset == Text::npos ? -1 : textLength(text.substr(0, offset));
}

int64_t stringIndexOf(Text text, Text part, int64_t from) {
  return positionOf(text, text.find(part, from > 0 ? byteOffset(text, from) : 0));
}

int64_t stringLastIndexOf(Text text, Text part) { return positionOf(text, text.rfind(part)); }

void stringReplace(TextBuilder &out, Text text, Text part, Text replacement) {
  if (part.empty()) {
    out.append(replacement);
    return forEachCodePoint(text, [&](char32_t c) {
      appendCodePoint(out, c);
      out.append(replacement);
    });
  }
  for (size_t at = 0; (at = text.find(part)) != Text::npos; text.remove_prefix(at + part.size())) {
    out.append(text.substr(0, at));
    out.append(replacement);
  }
  out.append(text);
}

int64_t stringCompare(Text a, Text b) {
  const auto firstUnit = [](int64_t c) { return c > 0xFFFF ? 0xD7C0 + (c >> 10) : c; };
  for (const char *left = a.begin(), *right = b.begin(); left < a.end() && right < b.end();)
    if (const int64_t x = nextCodePoint(left), y = nextCodePoint(right); x != y)
      return firstUnit(x) == firstUnit(y) ? x - y : firstUnit(x) - firstUnit(y);
  return textLength(a) - textLength(b);
}

int64_t stringHash(Text text) { return static_cast<int32_t>(hashCode(text)); }

Binary stringSplit(Frame &frame, Text text, Text delimiter) {
  if (!text.empty())
    return splitParts(frame, text, delimiter);
  PartsBuilder parts(frame.text, text);
  parts.add(text);
  return parts.finish();
}

int64_t arrayLength(Binary parts) { return static_cast<int64_t>(Parts(parts).size()); }

void formEncode(TextBuilder &out, Text text) {
  constexpr Text hex = "0123456789ABCDEF", kept = "0123456789.-*_ ";
  for (const char c : text) {
    if (((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || kept.contains(c)) {
      out.append(c == ' ' ? '+' : c);
    } else {
      const char escape[] = {'%', hex[c >> 4 & 15], hex[c & 15]};
      out.append({escape, sizeof escape});
    }
  }
}

Checked<Binary> formDecode(Frame &frame, Text text) {
  frame.text.begin();
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = text[i] == '+' ? ' ' : text[i];
    if (byte == '%') {
      const char *digits = text.data() + i + 1;
      if (i + 2 >= text.size() || std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2)
        return frame.fail(quote(text), " has a % without two hexadecimal digits");
      i += 2;
    }
    frame.text.append(static_cast<char>(byte));
  }
  return Binary{frame.text.current()};
}

} // namespace ktrc::rt::fn
