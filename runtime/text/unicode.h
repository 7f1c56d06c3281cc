// The semantics of Java's String and Character, on valid UTF-8. Lengths and positions count UTF-16 units.
#pragma once

#include "runtime/value/text_builder.h"

namespace ktrc::rt {

inline bool isAsciiByte(char byte) { return static_cast<signed char>(byte) >= 0; }
inline bool isContinuationByte(char byte) { return (byte & 0xC0) == 0x80; }
bool isAscii(Text text);

/// Decodes the character at `cursor` and moves past it.
inline char32_t nextCodePoint(const char *&cursor) {
  const auto lead = static_cast<unsigned char>(*cursor++);
  if (lead < 0x80) [[likely]]
    return lead;
  const int following = std::countl_one(lead) - 1;
  char32_t c = lead & (0x3F >> following);
  for (int i = 0; i < following; ++i)
    c = c << 6 | (*cursor++ & 0x3F);
  return c;
}

/// Decodes the character before `cursor` and moves to its start.
inline char32_t previousCodePoint(const char *&cursor) {
  while (isContinuationByte(*--cursor)) {
  }
  const char *start = cursor;
  return nextCodePoint(start);
}

/// Calls `visit` with each character.
template <class Visit>
void forEachCodePoint(Text text, Visit visit) {
  for (const char *cursor = text.begin(); cursor < text.end();)
    visit(nextCodePoint(cursor));
}

void appendCodePoint(TextBuilder &out, char32_t c);

/// Calls `visit` with each UTF-16 unit.
template <class Visit>
void forEachUnit(Text text, Visit visit) {
  forEachCodePoint(text, [&](char32_t c) {
    if (c > 0xFFFF)
      visit(static_cast<char16_t>(0xD7C0 + (c >> 10)));
    visit(static_cast<char16_t>(c > 0xFFFF ? 0xDC00 | (c & 0x3FF) : c));
  });
}

inline bool isSurrogate(char32_t c) { return c >> 11 == 0xD800 >> 11; }
/// The character that two UTF-16 units make, if they are a pair.
inline std::optional<char32_t> joinSurrogates(char32_t high, char32_t low) {
  if (high >> 10 != 0xD800 >> 10 || low >> 10 != 0xDC00 >> 10)
    return std::nullopt;
  return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
}

size_t utf16Length(Text text);
/// The byte offset of a position, or the text's size if it is shorter. A surrogate pair is never split: a position
/// inside one stands for its end.
size_t byteOffset(Text text, size_t position);
/// The part between two positions, with `begin` not after `end`.
inline Text substring(Text text, size_t begin, size_t end) {
  return text.substr(0, byteOffset(text, end)).substr(byteOffset(text, begin));
}

/// The sign of String.compareTo, which puts characters beyond U+FFFF before U+E000.
int compareUtf16(Text a, Text b);
/// The sign of String.compareToIgnoreCase: the order, by compareUtf16, of the folded texts.
int compareFolded(Text a, Text b);
/// The lower case of the upper case, by which Java compares without regard to case. Java 8 does that one UTF-16
/// unit at a time, so characters beyond U+FFFF stay as they are.
char32_t foldCase(char32_t c);
void appendFolded(TextBuilder &out, Text text);

/// Character.toUpperCase, toLowerCase and toTitleCase: one character for one.
char32_t toUpper(char32_t c);
char32_t toLower(char32_t c);
char32_t toTitle(char32_t c);
/// String.toUpperCase and toLowerCase in the root locale: ß becomes SS, and a final Σ becomes ς.
void appendUpperCase(TextBuilder &out, Text text);
void appendLowerCase(TextBuilder &out, Text text);

bool isDigit(char32_t c);
bool isLetter(char32_t c);
/// Character.isWhitespace, which leaves out the no-break spaces.
bool isWhitespace(char32_t c);

} // namespace ktrc::rt
