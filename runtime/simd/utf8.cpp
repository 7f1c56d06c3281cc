#include "runtime/simd/utf8.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/simd/utf8.cpp"
#include "runtime/simd/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace ktrc::rt::simd::HWY_NAMESPACE {

/// Where the first faulty or incomplete chunk begins. `from` is at least 3.
static size_t skipValidChunks(std::string_view bytes, size_t from) {
  // Testing several chunks at once keeps the branch predictable in text with a few accents.
  constexpr size_t group = 4 * Chunk::size;
  const char *text = bytes.data();
  while (from + Chunk::size <= bytes.size()) {
    const size_t end = from + std::min(group, (bytes.size() - from) / Chunk::size * Chunk::size);
    bool ascii = static_cast<signed char>(text[from - 1]) >= 0;
    for (size_t at = from; at < end; at += Chunk::size)
      ascii &= Chunk(text + at).isAscii();
    for (; !ascii && from < end; from += Chunk::size)
      if (breaksUtf8(text + from))
        return from;
    from = end;
  }
  return from;
}

static size_t countAscii(std::string_view bytes) {
  size_t size = 0;
  for (; size + Chunk::size <= bytes.size(); size += Chunk::size)
    if (const uint64_t others = Chunk(bytes.data() + size).nonAscii())
      return size + std::countr_zero(others);
  while (size < bytes.size() && static_cast<signed char>(bytes[size]) >= 0)
    ++size;
  return size;
}

} // namespace ktrc::rt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ktrc::rt::simd {

static bool isTail(char byte) { return (byte & 0xC0) == 0x80; }

/// The size of the valid character at the start, or 0.
static size_t characterSize(std::string_view bytes) {
  const uint8_t lead = bytes[0];
  if (lead < 0x80)
    return 1;
  const size_t size = std::countl_one(lead);
  if (lead < 0xC2 || lead > 0xF4 || bytes.size() < size || !std::all_of(&bytes[1], &bytes[0] + size, isTail))
    return 0;
  const uint8_t second = bytes[1];
  const bool overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
  const bool noCharacter = (lead == 0xED && second > 0x9F) || (lead == 0xF4 && second > 0x8F);
  return overlong || noCharacter ? 0 : size;
}

/// Steps over valid characters until it reaches `limit` or a fault.
static size_t skipValidCharacters(std::string_view bytes, size_t from, size_t limit) {
  for (size_t size = 1; size && from < std::min(limit, bytes.size()); from += size)
    size = characterSize(bytes.substr(from));
  return from;
}

size_t validUtf8Size(std::string_view bytes) {
  constexpr size_t lookBehind = 3;
  size_t valid = skipValidCharacters(bytes, 0, lookBehind);
  if (valid < lookBehind)
    return valid;
  // The last character that the vectors saw may be cut short.
  valid = KTRC_DISPATCH(skipValidChunks)(bytes, valid) - 1;
  while (isTail(bytes[valid]))
    --valid;
  return skipValidCharacters(bytes, valid, bytes.size());
}

size_t asciiSize(std::string_view bytes) { return KTRC_DISPATCH(countAscii)(bytes); }

} // namespace ktrc::rt::simd
#endif
