#pragma once

#include "runtime/text/unicode.h"

namespace ktrc::rt {

/// Calls `visit` with each of the text's chars, as Java has them.
template <class Visit>
void forEachUtf16Unit(Text text, Visit visit) {
  forEachCodePoint(text, [&](char32_t c) {
    if (c > 0xFFFF)
      visit(static_cast<char16_t>(0xD800 + ((c - 0x10000) >> 10)));
    visit(static_cast<char16_t>(c > 0xFFFF ? 0xDC00 + (c & 0x3FF) : c));
  });
}

} // namespace ktrc::rt
