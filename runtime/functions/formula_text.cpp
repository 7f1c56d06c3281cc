// The text functions of formulas.
#include "runtime/functions/formulas.h"
#include "runtime/functions/java_classes.h"
#include "runtime/functions/java_strings.h"
#include "runtime/functions/text.h"
#include "runtime/regex/regex.h"
#include "runtime/text/unicode.h"

#include <array>
#include <utf8proc.h>

namespace ktrc::rt {

static Failed failRange(Frame &frame, int64_t start, int64_t count) {
  return start < 1 ? frame.fail("the position ", start, " is below 1")
                   : frame.fail("the count ", count, " is negative");
}

constexpr char32_t firstHalfWidth = 0xFF61, lastHalfWidth = 0xFF9F, japaneseBlock = 0x3000;

/// The half-width form of each character from U+3000 on, or 0: the inverse of Unicode's compatibility mapping.
static const std::array<char32_t, 256> &halfWidthForms() {
  static const std::array<char32_t, 256> forms = [] {
    std::array<char32_t, 256> table{};
    const auto compatible = static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT);
    for (char32_t narrow = firstHalfWidth; narrow <= lastHalfWidth; ++narrow) {
      utf8proc_int32_t wide = 0;
      utf8proc_decompose_char(static_cast<utf8proc_int32_t>(narrow), &wide, 1, compatible, nullptr);
      table.at(wide - japaneseBlock) = narrow;
    }
    // The sound marks that stand alone.
    table[0x9B] = table[0x99], table[0x9C] = table[0x9A];
    return table;
  }();
  return forms;
}

static void appendHalfWidth(TextBuilder &out, char32_t c) {
  constexpr char32_t firstWideAscii = 0xFF01, lastWideAscii = 0xFF5E;
  const auto narrow = [](char32_t wide) {
    return wide - japaneseBlock < 256 ? halfWidthForms()[wide - japaneseBlock] : 0;
  };
  if (c >= firstWideAscii && c <= lastWideAscii)
    return out.append(static_cast<char>(c - firstWideAscii + '!'));
  // A voiced kana becomes two characters.
  utf8proc_int32_t parts[2] = {};
  if (c - japaneseBlock >= 256 ||
      utf8proc_decompose_char(static_cast<utf8proc_int32_t>(c), parts, 2, UTF8PROC_DECOMPOSE, nullptr) > 2 ||
      !narrow(parts[0]))
    return appendCodePoint(out, c);
  for (const utf8proc_int32_t part : parts)
    if (part)
      appendCodePoint(out, narrow(part));
}

namespace fn {

Checked<Text> formulaMid(Frame &frame, Text text, int64_t start, int64_t count) {
  if (start < 1 || count < 0)
    return failRange(frame, start, count);
  text.remove_prefix(byteOffset(text, start - 1));
  return text.substr(0, byteOffset(text, count));
}

Checked<Text> formulaRight(Frame &frame, Text text, int64_t count) {
  if (count < 0)
    return failRange(frame, 1, count);
  return text.substr(byteOffset(text, std::max<int64_t>(textLength(text) - count, 0)));
}

Status formulaReplace(Frame &frame, TextBuilder &out, Text text, int64_t start, int64_t count, Text with) {
  if (start < 1 || count < 0)
    return failRange(frame, start, count);
  const int64_t length = textLength(text), begin = std::min(start - 1, length);
  return builderReplace(frame, out, text, begin, begin + std::min(count, length), with);
}

Status formulaSubstitute(Frame &frame, TextBuilder &out, Text text, Text part, Text with, int64_t which) {
  if (which < 1)
    return frame.fail("occurrences count from 1, not ", which);
  size_t at = part.empty() ? Text::npos : text.find(part);
  while (--which > 0 && at != Text::npos)
    at = text.find(part, at + 1);
  out.append(text.substr(0, at));
  if (at != Text::npos) {
    out.append(with);
    out.append(text.substr(at + part.size()));
  }
  return {};
}

Status formulaRepeat(Frame &frame, TextBuilder &out, Text text, int64_t count) {
  if (count < 0 || count > INT32_MAX / std::max<int64_t>(std::ssize(text), 1))
    return frame.fail("cannot repeat ", quote(text), " ", count, " times");
  while (count-- > 0)
    out.append(text);
  return {};
}

Checked<int64_t> formulaFind(Frame &frame, Text part, Text text, int64_t start) {
  if (start < 1)
    return failRange(frame, start, 0);
  if (const int64_t index = stringIndexOf(text, part, start - 1); index >= 0)
    return index + 1;
  return frame.fail(quote(part), " is not found in ", quote(text));
}

int64_t formulaCount(Text text, Text part) {
  int64_t count = 0;
  for (size_t at = 0; !part.empty() && (at = text.find(part, at)) != Text::npos; at += part.size())
    ++count;
  return count;
}

void formulaTrim(TextBuilder &out, Text text) {
  bool hasWord = false;
  char32_t gap = 0;
  forEachCodePoint(text, [&](char32_t c) {
    if (isWhitespace(c)) {
      gap = gap || !hasWord ? gap : c;
      return;
    }
    if (gap)
      appendCodePoint(out, gap);
    appendCodePoint(out, c);
    gap = 0;
    hasWord = true;
  });
}

void formulaProper(TextBuilder &out, Text text) {
  bool inWord = false;
  forEachCodePoint(text, [&](char32_t c) {
    const bool letter = c <= 0xFFFF && isLetter(c);
    appendCodePoint(out, letter && !inWord ? toTitle(c) : c);
    inWord = letter;
  });
}

Checked<int64_t> formulaCode(Frame &frame, Text text) {
  if (text.empty())
    return frame.fail("an empty text has no first character");
  const char *cursor = text.data();
  return nextCodePoint(cursor);
}

void formulaClean(TextBuilder &out, Text text) {
  forEachCodePoint(text, [&](char32_t c) {
    const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(c));
    if (category != UTF8PROC_CATEGORY_CC && category != UTF8PROC_CATEGORY_CN)
      appendCodePoint(out, c);
  });
}

void formulaHalfWidth(TextBuilder &out, Text text) {
  forEachCodePoint(text, [&](char32_t c) { appendHalfWidth(out, c); });
}

Checked<bool> formulaLike(Frame &frame, Text text, Text pattern) {
  TextBuilder &expression = frame.text;
  expression.begin();
  for (char before = 0; const char c : pattern) {
    const bool isWildcard = before != '\\' && (c == '%' || (c == '*' && before != '.'));
    expression.append(isWildcard ? Text(".*") : Text(&c, 1));
    before = before == '\\' ? ' ' : c;
  }
  try {
    return static_cast<bool>(Regex::cached(expression.current()).find(text));
  } catch (const Error &error) {
    return frame.fail(error.what());
  }
}

} // namespace fn
} // namespace ktrc::rt
