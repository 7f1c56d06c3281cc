// Between a String and its bytes in a character set.
#pragma once

#include "runtime/io/charset.h"
#include "runtime/value/function.h"

namespace ktrc::rt {

/// Settings: `encoding`.
struct NamedCharset : Charset {
  NamedCharset(const Settings &settings, const Site &site);
};

namespace fn {

/// As Java's getBytes, which puts a byte order mark before UTF-16.
KTRC_FUNCTION Checked<Binary> encodeText(Frame &frame, Text text, const NamedCharset &charset);
KTRC_FUNCTION Checked<Text> decodeText(Frame &frame, Binary data, const NamedCharset &charset);

} // namespace fn
} // namespace ktrc::rt
