// Text written for XML, HTML or SQL, or in hexadecimal, and read back.
#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt::fn {

/// Both write every character beyond ASCII as a reference.
KTRC_FUNCTION void escapeXml(TextBuilder &out, Text text);
KTRC_FUNCTION void escapeHtml(TextBuilder &out, Text text);
/// Both keep what they do not know as a reference.
KTRC_FUNCTION void unescapeXml(TextBuilder &out, Text text);
KTRC_FUNCTION void unescapeHtml(TextBuilder &out, Text text);
/// Doubles apostrophes.
KTRC_FUNCTION void escapeSql(TextBuilder &out, Text text);
/// A `]]>` in the text is spread over two sections.
KTRC_FUNCTION void wrapInCdata(TextBuilder &out, Text text);

/// Two digits for the low byte of each UTF-16 unit.
KTRC_FUNCTION void byteToHex(TextBuilder &out, Text text);
/// Four digits for each UTF-16 unit.
KTRC_FUNCTION void charToHex(TextBuilder &out, Text text);
/// The inverses of those two. Leading zeros may be left out.
KTRC_FUNCTION Status hexToByte(Frame &frame, TextBuilder &out, Text digits);
KTRC_FUNCTION Status hexToChar(Frame &frame, TextBuilder &out, Text digits);

} // namespace ktrc::rt::fn
