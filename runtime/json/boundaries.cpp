#include "runtime/json/boundaries.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/json/boundaries.cpp"
#include "runtime/simd/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace ktrc::rt::simd::HWY_NAMESPACE {

static json::Cut findJsonCut(Text text) {
  size_t cut = 0;
  int64_t depth = 0;
  uint64_t inString = 0, escapesNext = 0;
  for (size_t at = 0; at < text.size(); at += Chunk::size) {
    const Chunk chunk(text.data() + at);
    uint64_t escaped = escapesNext;
    escapesNext = 0;
    for (uint64_t slashes = chunk.equal('\\') & ~escaped; slashes; slashes &= (slashes - 1) & ~escaped) {
      const uint64_t slash = slashes & -slashes;
      escaped |= slash << 1;
      escapesNext = slash >> 63;
    }
    const uint64_t strings = prefixXor(chunk.equal('"') & ~escaped) ^ inString;
    inString = -(strings >> 63);
    const uint64_t opens = chunk.equal('{') | chunk.equal('[');
    uint64_t brackets = (opens | chunk.equal('}') | chunk.equal(']')) & ~strings;
    if (text.size() - at < Chunk::size)
      brackets &= (uint64_t{1} << (text.size() - at)) - 1;
    for (; brackets; brackets &= brackets - 1) {
      const int bit = std::countr_zero(brackets);
      depth += static_cast<int64_t>(opens >> bit & 1) * 2 - 1;
      if (depth < 0)
        return {at + bit, true};
      cut = depth == 0 ? at + bit + 1 : cut;
    }
  }
  return {cut};
}

} // namespace ktrc::rt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ktrc::rt::simd {
static json::Cut dispatchJsonCut(Text text) { return KTRC_DISPATCH(findJsonCut)(text); }
} // namespace ktrc::rt::simd

namespace ktrc::rt::json {

Cut findCut(Text text) { return simd::dispatchJsonCut(text); }

std::optional<size_t> findArray(Text text, const std::vector<std::string> &names) {
  // Of the `depth` containers that are open, the outer `matched` are on the way to the array.
  size_t depth = 0, matched = 0;
  Text key;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      const size_t start = ++at;
      while (at < text.size() && text[at] != '"')
        at += text[at] == '\\' ? 2 : 1;
      key = text.substr(start, at - start);
    } else if (c == '{' || c == '[') {
      if (depth == matched && (depth == 0 || key == names[depth - 1])) {
        if ((c == '[') != (depth == names.size()))
          break;
        if (c == '[')
          return at + 1;
        ++matched;
      }
      ++depth;
    } else if ((c == '}' || c == ']') && depth-- == matched) {
      break;
    }
  }
  return std::nullopt;
}

} // namespace ktrc::rt::json
#endif
