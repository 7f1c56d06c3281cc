// The common case of every kind of escaping: a text with nothing to escape, checked and copied in one step.
//
// `isSpecial` compares 16 bytes at once. It may flag more than it must, as the exact code runs whenever it flags any.
#pragma once

#include "runtime/text/short_text.h"

namespace ktrc::rt {

/// Signed, so the bytes of characters beyond ASCII are below 0.
using Bytes16 = ShortText::Bytes;

/// Appends a short text that has no special byte, without a branch on its length. Otherwise it appends nothing.
template <class IsSpecial>
[[gnu::always_inline]] inline bool appendIfShortAndPlain(TextBuilder &out, Text text, IsSpecial isSpecial) {
  ShortText loaded;
  if (!loaded.load(text) || loaded.select(isSpecial) != 0) [[unlikely]]
    return false;
  loaded.appendTo(out);
  return true;
}

/// Appends the text up to its first special byte, and gives the length of that part.
template <class IsSpecial>
size_t appendPlainPart(TextBuilder &out, Text text, IsSpecial isSpecial) {
  char *to = out.reserve(text.size());
  size_t done = 0;
  uint64_t flags = 0;
  for (; !flags && done < text.size(); done += flags ? std::countr_zero(flags) : 16) {
    Bytes16 bytes{};
    if (text.size() - done >= sizeof bytes || canOverread<sizeof bytes>(&text[done])) [[likely]]
      std::memcpy(&bytes, &text[done], sizeof bytes);
    else
      std::memcpy(&bytes, &text[done], text.size() - done);
    std::memcpy(to + done, &bytes, sizeof bytes);
    flags = ShortText::topBits(isSpecial(bytes));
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
