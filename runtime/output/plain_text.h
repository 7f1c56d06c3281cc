// The common case of every kind of escaping: a text with nothing to escape, checked and copied in one step.
//
// `isSpecial` compares 16 bytes at once. It may flag more than it must, as the exact code runs whenever it flags any.
#pragma once

#include "runtime/text/unicode.h"

namespace ktrc::rt {

/// Signed, so the bytes of characters beyond ASCII are below 0.
using Bytes16 [[gnu::vector_size(16)]] = char;

/// Copies 16 bytes, and gives a bit for each special one.
template <class IsSpecial>
[[gnu::always_inline]] inline uint64_t copyAndFlag(char *to, const char *from, IsSpecial isSpecial) {
  Bytes16 bytes;
  std::memcpy(&bytes, from, sizeof bytes);
  std::memcpy(to, &bytes, sizeof bytes);
  return __builtin_ia32_pmovmskb128(isSpecial(bytes));
}

/// Appends a short text that has no special byte, without a branch on its length. Otherwise it appends nothing.
template <class IsSpecial>
[[gnu::always_inline]] inline bool appendIfShortAndPlain(TextBuilder &out, Text text, IsSpecial isSpecial) {
  if (text.size() > 32 || !canOverread<32>(text.data())) [[unlikely]]
    return false;
  char *to = out.reserve(text.size());
  const uint64_t flags = copyAndFlag(to, text.data(), isSpecial) | copyAndFlag(to + 16, text.data() + 16, isSpecial)
                                                                       << 16;
  if (static_cast<size_t>(std::countr_zero(flags | uint64_t(1) << 32)) < text.size()) [[unlikely]]
    return false;
  out.advanceTo(to + text.size());
  return true;
}

/// Appends the text up to its first special byte, and gives the length of that part.
template <class IsSpecial>
size_t appendPlainPart(TextBuilder &out, Text text, IsSpecial isSpecial) {
  char *to = out.reserve(text.size());
  size_t done = 0;
  uint64_t flags = 0;
  for (; !flags && done < text.size(); done += flags ? std::countr_zero(flags) : 16) {
    const char *from = text.data() + done;
    char tail[16] = {};
    if (text.size() - done < 16 && !canOverread<16>(from))
      from = static_cast<const char *>(std::memcpy(tail, from, text.size() - done));
    flags = copyAndFlag(to + done, from, isSpecial);
  }
  done = std::min(done, text.size());
  out.advanceTo(to + done);
  return done;
}

/// Appends the text. `escape(c, offset)` sees each flagged character, and appends a stand-in or gives false.
template <class IsSpecial, class Escape>
void appendEscaped(TextBuilder &out, Text text, IsSpecial isSpecial, Escape escape) {
  for (size_t at = 0; (at += appendPlainPart(out, text.substr(at), isSpecial)) < text.size();) {
    const char *end = &text[at];
    if (!escape(nextCodePoint(end), at))
      out.append(Text(&text[at], end));
    at = end - text.data();
  }
}

} // namespace ktrc::rt
