// XML's smallest parts: characters, names and references.
//
// All text that is parsed is padded: a NUL follows it, and `padding` bytes from there can be read. So scanning needs no
// bounds checks, and short names are compared with one load.
#pragma once

#include "runtime/base/error.h"
#include "runtime/value/text_builder.h"

#include <tmmintrin.h>

namespace ktrc::rt::xml {

constexpr size_t padding = 80;

/// Ends the arena's current string, and pads it.
Text finishPadded(TextBuilder &arena);
Text copyPadded(TextBuilder &arena, Text text);

/// A fault in a document, at one of its bytes.
struct SyntaxError : Error {
  template <class... Pieces>
  explicit SyntaxError(const char *at, const Pieces &...pieces) : Error(pieces...), at(at) {}

  const char *at;
};

[[noreturn, gnu::cold]] void failExpecting(const char *at, std::string_view what);

inline __m128i load16(const char *at) { return _mm_loadu_si128(reinterpret_cast<const __m128i *>(at)); }

/// Equality, where 16 bytes can be read at each start.
inline bool same(Text a, Text b) {
  if (a.size() != b.size())
    return false;
  const unsigned equal = _mm_movemask_epi8(_mm_cmpeq_epi8(load16(a.data()), load16(b.data())));
  return static_cast<size_t>(std::countr_one(equal)) >= a.size() || (a.size() > 16 && a == b);
}

/// Of a name that is not empty. The high bits are the best.
inline uint64_t hashName(Text name) {
  const auto byte = [&](size_t index) -> uint64_t { return static_cast<uint8_t>(name[index]); };
  return (byte(0) + (byte(name.size() / 2) << 7) + (byte(name.size() - 1) << 14) + (name.size() << 21)) *
         0x9E3779B97F4A7C15;
}

inline bool isSpace(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }
inline const char *skipSpace(const char *at) {
  while (isSpace(*at))
    ++at;
  return at;
}
const char *requireSpace(const char *at);
inline bool startsWith(const char *at, std::string_view word) { return std::memcmp(at, word.data(), word.size()) == 0; }
const char *require(const char *at, std::string_view word);

/// Fails if the character that starts there is one that XML does not allow.
void checkCharacter(const char *at);

/// The end of a run of the characters that may be in a name, colons apart.
const char *skipNameCharacters(const char *at);
const char *skipUnusualName(const char *at);

/// Up to 16.
inline size_t countAsciiNameCharacters(const char *at) {
  // A byte is a letter, a digit, `-`, `.` or `_` if the entries for its two nibbles share a bit.
  const __m128i low = _mm_setr_epi8(26, 30, 30, 30, 30, 30, 30, 30, 30, 30, 28, 4, 4, 5, 5, 12);
  const __m128i high = _mm_setr_epi8(0, 0, 1, 2, 4, 8, 4, 16, 0, 0, 0, 0, 0, 0, 0, 0);
  const __m128i bytes = load16(at), highNibbles = _mm_and_si128(_mm_srli_epi16(bytes, 4), _mm_set1_epi8(15));
  const __m128i shared = _mm_and_si128(_mm_shuffle_epi8(low, bytes), _mm_shuffle_epi8(high, highNibbles));
  return std::countr_zero<unsigned>(_mm_movemask_epi8(_mm_cmpeq_epi8(shared, _mm_setzero_si128())) | 1 << 16);
}

/// The end of a name without a colon, which must start there.
inline const char *skipSimpleName(const char *at) {
  size_t size = countAsciiNameCharacters(at);
  if (size == 16) [[unlikely]]
    while (const size_t more = countAsciiNameCharacters(at + size))
      size += more;
  if (size == 0 || *at < 'A' || at[size] < 0) [[unlikely]]
    return skipUnusualName(at);
  return at + size;
}

/// A name as it is written, with or without a prefix.
struct Name {
  const char *begin, *localBegin, *end;

  [[gnu::always_inline]] static Name read(const char *at) {
    const char *end = skipSimpleName(at);
    return *end == ':' ? Name{at, end + 1, skipSimpleName(end + 1)} : Name{at, at, end};
  }

  Text written() const { return {begin, end}; }
  Text local() const { return {localBegin, end}; }
  bool hasPrefix() const { return localBegin != begin; }
  Text prefix() const { return {begin, localBegin - hasPrefix()}; }
};

struct Reference {
  /// From its `&`.
  static Reference read(const char *at);

  /// Empty for a character reference, and for the five entities that XML defines.
  Text entity;
  char32_t character = 0;
  const char *end;
};

/// Appends the text with CR LF and CR turned into LF.
void appendWithLineFeeds(TextBuilder &out, Text text);

/// A comment or a processing instruction.
struct Aside {
  /// From its `<`. `end` is that of the padded text. The characters are not checked.
  static Aside read(const char *at, const char *end);

  /// Empty for a comment.
  Text target;
  Text content;
  const char *end;
};

/// The first occurrence of the terminator, which must come before `end`.
const char *findTerminator(const char *at, const char *end, std::string_view terminator);

} // namespace ktrc::rt::xml
