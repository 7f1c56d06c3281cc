// Capitalising, filtering, padding and cutting text. Lengths and positions count UTF-16 units.
#pragma once

#include "runtime/functions/text.h"

#include <algorithm>

namespace ktrc::rt::fn {

/// The first character of each word in upper case, and the rest in lower case.
KTRC_FUNCTION void initCap(TextBuilder &out, Text text);
/// Both know the digits of every script. Calculator gives null for an empty text, which these do not.
KTRC_FUNCTION void keepDigits(TextBuilder &out, Text text);
KTRC_FUNCTION void removeDigits(TextBuilder &out, Text text);
/// `unwanted` holds one or two ASCII characters.
KTRC_FUNCTION void removeCharacters(TextBuilder &out, Text text, Text unwanted);

/// A setting as PDI reads a length or a position: 0 unless it is a 32-bit number.
KTRC_FUNCTION int64_t integerOrZero(Text setting);

/// Copies of the filler meet the text, and the outermost is cut to fit. An empty text stays empty.
KTRC_FUNCTION void padStart(TextBuilder &out, Text text, Text filler, int64_t length);
KTRC_FUNCTION void padEnd(TextBuilder &out, Text text, Text filler, int64_t length);

/// The part between two positions. Negative ones count from the end, and then `to` is the earlier. A range that is
/// reversed or starts outside the text gives null; any other that makes no sense gives the whole text.
KTRC_FUNCTION inline std::optional<Text> cutText(Text text, int64_t from, int64_t to) {
  const bool forward = from >= 0 && to >= 0, backward = from <= 0 && to < 0;
  if (text.empty() || (!forward && !backward) || (from == 0 && to == 0))
    return text;
  const int64_t length = textLength(text);
  const int64_t begin = forward ? from : std::max<int64_t>(length + to, 0);
  const int64_t end = forward ? std::min(to, length) : length + from;
  if (begin > end)
    return std::nullopt;
  return static_cast<size_t>(length) == text.size() ? Text(text.data() + begin, end - begin)
                                                    : substring(text, begin, end);
}

} // namespace ktrc::rt::fn
