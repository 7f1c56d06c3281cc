// The methods of Java's String. Positions count UTF-16 units from 0.
#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt::fn {

/// Removes spaces and control characters.
KTRC_FUNCTION inline Text stringTrim(Text text) {
  while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ')
    text.remove_prefix(1);
  while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ')
    text.remove_suffix(1);
  return text;
}

/// Both fail outside the text.
KTRC_FUNCTION Checked<Text> stringSubstring(Frame &frame, Text text, int64_t begin, int64_t end);
KTRC_FUNCTION Checked<int64_t> stringCharAt(Frame &frame, Text text, int64_t position);
/// It fails on half of a surrogate pair.
KTRC_FUNCTION Status stringOfChar(Frame &frame, TextBuilder &out, int64_t codePoint);

/// Both give -1 if the part does not occur.
KTRC_FUNCTION int64_t stringIndexOf(Text text, Text part, int64_t from);
KTRC_FUNCTION int64_t stringLastIndexOf(Text text, Text part);
KTRC_FUNCTION void stringReplace(TextBuilder &out, Text text, Text part, Text replacement);
/// The difference of the first units that differ, or else of the lengths.
KTRC_FUNCTION int64_t stringCompare(Text a, Text b);
KTRC_FUNCTION int64_t stringHash(Text text);

/// Parts, without empty ones at the end. The delimiter is plain text, and not empty.
KTRC_FUNCTION Binary stringSplit(Frame &frame, Text text, Text delimiter);
KTRC_FUNCTION int64_t arrayLength(Binary parts);

/// URLEncoder's form of UTF-8.
KTRC_FUNCTION void formEncode(TextBuilder &out, Text text);
/// The same for a text in any encoding.
KTRC_FUNCTION inline void formEncodeBytes(TextBuilder &out, Binary data) { formEncode(out, data.bytes); }
KTRC_FUNCTION Checked<Binary> formDecode(Frame &frame, Text text);

} // namespace ktrc::rt::fn
