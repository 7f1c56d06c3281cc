// Case and length, as Java's String has them.
#pragma once

#include "runtime/text/short_text.h"
#include "runtime/value/function.h"

namespace ktrc::rt::fn {

KTRC_FUNCTION inline void upperCase(TextBuilder &out, Text text) {
  if (ShortText ascii; ascii.loadAscii(text)) [[likely]]
    ascii.appendSwitchingCase(out, 'a');
  else
    appendUpperCase(out, text);
}

KTRC_FUNCTION inline void lowerCase(TextBuilder &out, Text text) {
  if (ShortText ascii; ascii.loadAscii(text)) [[likely]]
    ascii.appendSwitchingCase(out, 'A');
  else
    appendLowerCase(out, text);
}

/// Texts that are equal but for case have the same fold.
KTRC_FUNCTION inline void foldedCase(TextBuilder &out, Text text) {
  if (ShortText ascii; ascii.loadAscii(text)) [[likely]]
    ascii.appendSwitchingCase(out, 'A');
  else
    appendFolded(out, text);
}

/// In UTF-16 units.
KTRC_FUNCTION inline int64_t textLength(Text text) {
  return static_cast<int64_t>(ShortText().loadAscii(text) ? text.size() : utf16Length(text));
}

/// -1, 0 or 1.
KTRC_FUNCTION inline int64_t compareIgnoringCase(Text a, Text b) { return compareFolded(a, b); }

} // namespace ktrc::rt::fn
