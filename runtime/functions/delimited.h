// The cells of a delimited or fixed-width line.
#pragma once

#include "runtime/output/plain_text.h"
#include "runtime/value/function.h"

namespace ktrc::rt {

/// Flags the bytes that may begin something that needs enclosing. The enclosure is not empty.
[[gnu::always_inline]] inline auto mayNeedEnclosure(Text separator, Text enclosure, bool forLineEnds) {
  const char quote = enclosure[0], comma = separator.empty() ? quote : separator[0];
  const char lineFeed = forLineEnds ? '\n' : quote, carriageReturn = forLineEnds ? '\r' : quote;
  return [=](Bytes16 bytes) {
    return (bytes == quote) | (bytes == comma) | (bytes == lineFeed) | (bytes == carriageReturn);
  };
}

void appendCell(TextBuilder &out, Text text, Text separator, Text enclosure, bool forLineEnds);

namespace fn {

/// The text between enclosures, with those in it doubled. An empty text stays empty.
KTRC_FUNCTION void enclose(TextBuilder &out, Text text, Text enclosure);

/// Encloses a text that holds the separator, the enclosure or, if asked, a line end.
KTRC_FUNCTION inline void encloseIfNeeded(TextBuilder &out, Text text, Text separator, Text enclosure,
                                          bool forLineEnds) {
  if (!appendIfShortAndPlain(out, text, mayNeedEnclosure(separator, enclosure, forLineEnds))) [[unlikely]]
    appendCell(out, text, separator, enclosure, forLineEnds);
}

/// Pads with spaces to a width in UTF-16 units, and cuts a longer text if asked.
KTRC_FUNCTION void fitToWidth(TextBuilder &out, Text text, int64_t width, bool cuts);

} // namespace fn
} // namespace ktrc::rt
