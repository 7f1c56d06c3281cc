// Case and character classes, from utf8proc's tables.
#include "runtime/text/short_text.h"

#include <utf8proc.h>

namespace ktrc::rt {

static constexpr char32_t sharpS = 0xDF, capitalSharpS = 0x1E9E, dottedCapitalI = 0x130, combiningDotAbove = 0x307;
static constexpr char32_t capitalSigma = 0x3A3, finalSigma = 0x3C2;

static utf8proc_category_t categoryOf(char32_t c) { return utf8proc_category(static_cast<int32_t>(c)); }

void appendCodePoint(TextBuilder &out, char32_t c) {
  if (c < 0x80)
    return out.append(static_cast<char>(c));
  char *place = out.reserve(4);
  out.advanceTo(place + utf8proc_encode_char(static_cast<int32_t>(c), reinterpret_cast<uint8_t *>(place)));
}

char32_t toUpper(char32_t c) {
  if (c < 0x80)
    return c - 'a' < 26 ? c - 0x20 : c;
  // utf8proc goes beyond Unicode in giving ß a capital.
  return c == sharpS ? c : utf8proc_toupper(static_cast<int32_t>(c));
}

char32_t toLower(char32_t c) {
  if (c < 0x80)
    return c - 'A' < 26 ? c + 0x20 : c;
  return utf8proc_tolower(static_cast<int32_t>(c));
}

char32_t toTitle(char32_t c) { return c <= sharpS ? toUpper(c) : utf8proc_totitle(static_cast<int32_t>(c)); }

char32_t foldCase(char32_t c) { return c > 0xFFFF ? c : toLower(c < 0x80 ? c : toUpper(c)); }

/// Switches the case of the 26 letters from `first` on, a vector at a time, and leaves other characters to
/// `append(c, start, end)`. That must know ASCII too, which it gets near the end of a page.
template <class Append>
static void changeCase(TextBuilder &out, Text text, char first, Append append) {
  for (const char *cursor = text.begin(); cursor < text.end();) {
    const Text part = Text(cursor, text.end()).substr(0, ShortText::capacity);
    if (ShortText held; isAsciiByte(*cursor) && held.load(part)) {
      const uint32_t beyondAscii = held.select([](ShortText::Bytes bytes) { return bytes; });
      const size_t before = out.size(), count = std::countr_zero(beyondAscii | uint64_t{1} << part.size());
      held.appendSwitchingCase(out, first);
      out.truncate(before + count);
      cursor += count;
    } else {
      const char *start = cursor;
      const char32_t c = nextCodePoint(cursor);
      append(c, start, cursor);
    }
  }
}

void appendFolded(TextBuilder &out, Text text) {
  changeCase(out, text, 'A', [&](char32_t c, const char *, const char *) { appendCodePoint(out, foldCase(c)); });
}

int compareFolded(Text a, Text b) {
  const auto rank = [](char32_t c) { return c >= 0xE000 && c <= 0xFFFF ? c + 0x110000 : c; };
  const char *left = a.begin(), *right = b.begin();
  while (left < a.end() && right < b.end()) {
    const char32_t x = nextCodePoint(left), y = nextCodePoint(right);
    if (x != y && foldCase(x) != foldCase(y))
      return rank(foldCase(x)) < rank(foldCase(y)) ? -1 : 1;
  }
  return (left < a.end()) - (right < b.end());
}

void appendUpperCase(TextBuilder &out, Text text) {
  changeCase(out, text, 'a', [&](char32_t c, const char *, const char *) {
    // But for two capitals, the letters that grow in upper case are those that grow, and alike, when fully folded.
    int32_t folded[4];
    const bool mayGrow = (c == sharpS || c > dottedCapitalI) && c != capitalSharpS;
    const ssize_t count =
        mayGrow ? utf8proc_decompose_char(static_cast<int32_t>(c), folded, 4, UTF8PROC_CASEFOLD, nullptr) : 1;
    if (count <= 1)
      return appendCodePoint(out, toUpper(c));
    for (ssize_t i = 0; i < count; ++i)
      appendCodePoint(out, toUpper(folded[i]));
  });
}

static bool isCased(char32_t c) {
  return categoryOf(c) >= UTF8PROC_CATEGORY_LU && categoryOf(c) <= UTF8PROC_CATEGORY_LT;
}

/// Whether a word goes on from a letter to a cased letter, among the characters that `next` gives. It gives 0 at the
/// end.
template <class Next>
static bool reachesCasedLetter(Next next) {
  for (char32_t previous = 'a', c = next();; previous = c, c = next()) {
    if (const bool joinsLetters = c == '\'' || c == '.' || c == '-' || c == '_'; joinsLetters)
      if (!isLetter(previous) || !isLetter(c = next()))
        return false;
    if (isCased(c) || categoryOf(c) < UTF8PROC_CATEGORY_LU || categoryOf(c) > UTF8PROC_CATEGORY_NO)
      return isCased(c);
  }
}

/// Whether the letter between two texts has a cased letter before it in its word, and none after.
static bool endsWord(Text before, Text after) {
  const char *left = before.end(), *right = after.begin();
  return !reachesCasedLetter([&] { return right < after.end() ? nextCodePoint(right) : 0; }) &&
         reachesCasedLetter([&] { return left > before.begin() ? previousCodePoint(left) : 0; });
}

void appendLowerCase(TextBuilder &out, Text text) {
  changeCase(out, text, 'A', [&](char32_t c, const char *start, const char *end) {
    const bool isFinal = c == capitalSigma && endsWord({text.begin(), start}, {end, text.end()});
    appendCodePoint(out, isFinal ? finalSigma : toLower(c));
    if (c == dottedCapitalI)
      appendCodePoint(out, combiningDotAbove);
  });
}

bool isDigit(char32_t c) { return c < 0x80 ? c - '0' < 10 : categoryOf(c) == UTF8PROC_CATEGORY_ND; }

bool isLetter(char32_t c) {
  if (c < 0x80)
    return (c | 0x20) - 'a' < 26;
  return categoryOf(c) >= UTF8PROC_CATEGORY_LU && categoryOf(c) <= UTF8PROC_CATEGORY_LO;
}

bool isWhitespace(char32_t c) {
  if (c < 0x80)
    return (c >= '\t' && c <= '\r') || (c >= 0x1C && c <= ' ');
  const bool isNoBreak = c == 0xA0 || c == 0x2007 || c == 0x202F;
  return !isNoBreak && categoryOf(c) >= UTF8PROC_CATEGORY_ZS && categoryOf(c) <= UTF8PROC_CATEGORY_ZP;
}

} // namespace ktrc::rt
