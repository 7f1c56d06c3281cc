#include "runtime/functions/text_edits.h"

namespace ktrc::rt {

/// The first character of the upper case, which may have several.
static char32_t capital(TextBuilder &scratch, Text character) {
  const size_t size = scratch.size();
  appendUpperCase(scratch, character);
  const char *upper = scratch.current().data() + size;
  const char32_t first = nextCodePoint(upper);
  scratch.truncate(size);
  return first;
}

/// Capitalises up to the first character beyond ASCII, without a branch on where words start, and gives its place.
static const char *capitaliseAscii(TextBuilder &out, Text text, bool &startsWord) {
  char *place = out.reserve(text.size());
  const char *cursor = text.begin();
  bool starts = startsWord;
  for (; cursor < text.end() && isAsciiByte(*cursor); ++cursor) {
    const unsigned byte = static_cast<uint8_t>(*cursor);
    const bool letter = (byte | 0x20) - 'a' < 26;
    *place++ = static_cast<char>((byte | letter << 5) ^ (letter & starts) << 5);
    starts = !(letter | (byte - '0' < 10) | (byte == '_'));
  }
  out.advanceTo(place);
  startsWord = starts;
  return cursor;
}

void fn::initCap(TextBuilder &out, Text text) {
  bool startsWord = true;
  for (const char *cursor = text.begin();
       (cursor = capitaliseAscii(out, {cursor, text.end()}, startsWord)) < text.end();) {
    const char *start = cursor;
    const char32_t c = nextCodePoint(cursor);
    // PDI sees a character beyond U+FFFF as two surrogates, which have no case and are in no word.
    const bool isWide = c > 0xFFFF;
    appendCodePoint(out, isWide ? c : startsWord ? capital(out, {start, cursor}) : toLower(c));
    startsWord = isWide || !(isLetter(c) || isDigit(c));
  }
}

/// Appends the bytes that pass the test, without a branch on it.
template <class Test>
static void appendBytesIf(TextBuilder &out, Text text, Test test) {
  char *place = out.reserve(text.size());
  for (const char byte : text) {
    *place = byte;
    place += test(byte);
  }
  out.advanceTo(place);
}

static void filterDigits(TextBuilder &out, Text text, bool keep) {
  if (ShortText().loadAscii(text) || isAscii(text))
    return appendBytesIf(out, text, [=](char byte) { return (static_cast<unsigned>(byte - '0') < 10) == keep; });
  forEachCodePoint(text, [&](char32_t c) {
    if ((c <= 0xFFFF && isDigit(c)) == keep)
      appendCodePoint(out, c);
  });
}

void fn::keepDigits(TextBuilder &out, Text text) { filterDigits(out, text, true); }
void fn::removeDigits(TextBuilder &out, Text text) { filterDigits(out, text, false); }

void fn::removeCharacters(TextBuilder &out, Text text, Text unwanted) {
  const char first = unwanted.front(), last = unwanted.back();
  if (ShortText held; held.load(text) && !(held.positionsOf(first) | held.positionsOf(last)))
    return out.append(text);
  appendBytesIf(out, text, [=](char byte) { return (byte != first) & (byte != last); });
}

int64_t fn::integerOrZero(Text setting) {
  const int64_t value = toInteger(setting).value_or(0);
  return value == static_cast<int32_t>(value) ? value : 0;
}

static void pad(TextBuilder &out, Text text, Text filler, int64_t length, bool atStart) {
  const int64_t missing = length - fn::textLength(text);
  if (missing <= 0 || text.empty() || filler.empty())
    return out.append(text);
  if (!atStart)
    out.append(text);
  if (filler.size() == 1) {
    out.advanceTo(std::fill_n(out.reserve(missing), missing, filler[0]));
  } else {
    const size_t fillerLength = utf16Length(filler), odd = missing % fillerLength;
    out.append(atStart ? substring(filler, fillerLength - odd, fillerLength) : Text());
    for (size_t copies = missing / fillerLength; copies > 0; --copies)
      out.append(filler);
    out.append(atStart ? Text() : substring(filler, 0, odd));
  }
  if (atStart)
    out.append(text);
}

void fn::padStart(TextBuilder &out, Text text, Text filler, int64_t length) { pad(out, text, filler, length, true); }
void fn::padEnd(TextBuilder &out, Text text, Text filler, int64_t length) { pad(out, text, filler, length, false); }

} // namespace ktrc::rt
