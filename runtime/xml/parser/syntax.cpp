#include "runtime/xml/parser/syntax.h"

#include "runtime/text/unicode.h"

#include <algorithm>
#include <charconv>

namespace ktrc::rt::xml {

Text finishPadded(TextBuilder &arena) {
  char *end = arena.reserve(padding);
  std::memset(end, 0, padding);
  const Text text = arena.current();
  arena.advanceTo(end + padding);
  return text;
}

Text copyPadded(TextBuilder &arena, Text text) {
  arena.copy(text);
  return finishPadded(arena);
}

uint64_t hashName(Text padded) {
  uint64_t hash = 0, word;
  for (size_t at = 0; at < padded.size(); at += sizeof word) {
    std::memcpy(&word, &padded[at], sizeof word);
    hash = mixHash(hash, word & ~uint64_t{0} >> (64 - 8 * std::min(padded.size() - at, sizeof word)));
  }
  return mixHash(hash, 0);
}

static Text characterAt(const char *at) {
  return {at, static_cast<size_t>(std::max(std::countl_one<uint8_t>(*at), 1))};
}

static char32_t codeAt(const char *at) { return nextCodePoint(at); }

static bool isAllowed(char32_t c) {
  return c >= ' ' ? c < 0xD800 || (c >= 0xE000 && c < 0xFFFE) || (c > 0xFFFF && c <= 0x10FFFF)
                  : isSpace(static_cast<char>(c));
}

void failExpecting(const char *at, std::string_view what) {
  throw SyntaxError(at, "expected ", what, ", but found ", quote(characterAt(at)));
}

const char *requireSpace(const char *at) {
  if (!isSpace(*at))
    failExpecting(at, "a space");
  return skipSpace(at);
}

const char *require(const char *at, std::string_view word) {
  if (!startsWith(at, word))
    failExpecting(at, quote(word));
  return at + word.size();
}

void checkCharacter(const char *at) {
  if (const char32_t code = codeAt(at); !isAllowed(code))
    throw SyntaxError(at, "XML does not allow the character with code ", static_cast<uint32_t>(code));
}

static bool mayStartName(char32_t c) {
  static constexpr std::pair<char32_t, char32_t> ranges[] = {
      {'A', 'Z'},       {'_', '_'},       {'a', 'z'},       {0xC0, 0xD6},     {0xD8, 0xF6},
      {0xF8, 0x2FF},    {0x370, 0x37D},   {0x37F, 0x1FFF},  {0x200C, 0x200D}, {0x2070, 0x218F},
      {0x2C00, 0x2FEF}, {0x3001, 0xD7FF}, {0xF900, 0xFDCF}, {0xFDF0, 0xFFFD}, {0x10000, 0xEFFFF}};
  return std::ranges::any_of(ranges, [c](auto range) { return c >= range.first && c <= range.second; });
}

const char *skipNameCharacters(const char *at) {
  for (;; at += characterAt(at).size()) {
    const char32_t c = codeAt(at);
    if (!mayStartName(c) && (c < '0' || c > '9') && c != '-' && c != '.' && c != 0xB7 && (c < 0x300 || c > 0x36F) &&
        c != 0x203F && c != 0x2040)
      return at;
  }
}

static const char *skipUnusualName(const char *at) {
  if (!mayStartName(codeAt(at)))
    failExpecting(at, "a name");
  return skipNameCharacters(at);
}

/// Up to 16.
static size_t countAsciiNameCharacters(const char *at) {
  // A byte is a letter, a digit, `-`, `.` or `_` if the entries for its two nibbles share a bit.
  const __m128i low = _mm_setr_epi8(26, 30, 30, 30, 30, 30, 30, 30, 30, 30, 28, 4, 4, 5, 5, 12);
  const __m128i high = _mm_setr_epi8(0, 0, 1, 2, 4, 8, 4, 16, 0, 0, 0, 0, 0, 0, 0, 0);
  const __m128i bytes = load16(at), highNibbles = _mm_and_si128(_mm_srli_epi16(bytes, 4), _mm_set1_epi8(15));
  const __m128i shared = _mm_and_si128(_mm_shuffle_epi8(low, bytes), _mm_shuffle_epi8(high, highNibbles));
  return std::countr_zero<unsigned>(_mm_movemask_epi8(_mm_cmpeq_epi8(shared, _mm_setzero_si128())) | 1 << 16);
}

const char *skipSimpleName(const char *at) {
  size_t size = countAsciiNameCharacters(at);
  if (size == 16) [[unlikely]]
    while (const size_t more = countAsciiNameCharacters(at + size))
      size += more;
  if (size == 0 || *at < 'A' || at[size] < 0) [[unlikely]]
    return skipUnusualName(at);
  return at + size;
}

static Reference readCharacterReference(const char *at) {
  const bool hexadecimal = at[2] == 'x';
  const char *digits = at + 2 + hexadecimal, *end = digits + std::strspn(digits, "0123456789abcdefABCDEF");
  uint32_t code = 0;
  const char *stop = std::from_chars(digits, end, code, hexadecimal ? 16 : 10).ptr;
  if (stop == digits)
    failExpecting(stop, "a digit");
  end = require(stop, ";");
  if (!isAllowed(code))
    throw SyntaxError(at, "XML does not allow the character ", quote(Text(at, end)));
  return {.character = code, .end = end};
}

Reference Reference::read(const char *at) {
  if (at[1] == '#')
    return readCharacterReference(at);
  static constexpr std::pair<std::string_view, char> predefined[] = {
      {"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}};
#pragma GCC unroll 5
  for (auto [written, character] : predefined)
    if (startsWith(at, written))
      return {.character = static_cast<char32_t>(character), .end = at + written.size()};
  const char *end = skipNameCharacters(at + 1);
  if (end == at + 1 || *end != ';')
    throw SyntaxError(*end ? at : end, "an '&' that starts no reference must be written '&amp;'");
  return {.entity = Text(at + 1, skipSimpleName(at + 1)), .end = end + 1};
}

void appendWithLineFeeds(TextBuilder &out, Text text) {
  for (size_t at; (at = text.find('\r')) != Text::npos;) {
    out.append(text.substr(0, at));
    text.remove_prefix(at + 1);
    if (!text.starts_with('\n'))
      out.append('\n');
  }
  out.append(text);
}

const char *findTerminator(const char *at, const char *end, std::string_view terminator) {
  const size_t found = Text(at, end).find(terminator);
  if (found == Text::npos)
    failExpecting(end, quote(terminator));
  return at + found;
}

Aside Aside::read(const char *at, const char *end) {
  if (at[1] == '!') {
    const char *begin = require(at, "<!--"), *dashes = findTerminator(begin, end, "--");
    if (dashes[2] != '>')
      throw SyntaxError(dashes + 2, "a comment must not hold '--'");
    return {.content = Text(begin, dashes), .end = dashes + 3};
  }
  const Text target(at + 2, skipSimpleName(at + 2));
  if (equalsIgnoringAsciiCase(target, "xml"))
    throw SyntaxError(at, "an XML declaration may stand only at the very start of a document");
  const char *begin = startsWith(target.end(), "?>") ? target.end() : requireSpace(target.end());
  const char *close = findTerminator(begin, end, "?>");
  return {target, Text(begin, close), close + 2};
}

} // namespace ktrc::rt::xml
