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

/// A bit for each of 16 bytes.
inline unsigned equalBytes(const char *a, const char *b) {
  return _mm_movemask_epi8(_mm_cmpeq_epi8(load16(a), load16(b)));
}

/// Equality, where 16 bytes can be read at each start.
inline bool same(Text a, Text b) {
  return a.size() == b.size() && (static_cast<size_t>(std::countr_one(equalBytes(a.data(), b.data()))) >= a.size() ||
                                  (a.size() > 16 && a == b));
}

/// The high bits are the best.
inline uint64_t mixHash(uint64_t hash, uint64_t word) { return (std::rotl(hash, 23) ^ word) * 0x9E3779B97F4A7C15; }
uint64_t hashName(Text padded);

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
/// The end of a name without a colon, which must start there.
const char *skipSimpleName(const char *at);

/// A name as it is written, with or without a prefix.
struct Name {
  const char *begin, *localBegin, *end;

  /// Of the local name.
  uint64_t hash;

  static Name read(const char *at) {
    const char *local = at, *end = skipSimpleName(at);
    if (*end == ':')
      end = skipSimpleName(local = end + 1);
    return {at, local, end, hashName(Text(local, end))};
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
