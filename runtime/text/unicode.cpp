// Positions and order, which need no tables.
#include "runtime/text/unicode.h"

#include <algorithm>

namespace ktrc::rt {

bool isAscii(Text text) {
  char bits = 0;
  for (const char byte : text)
    bits |= byte;
  return isAsciiByte(bits);
}

/// How many UTF-16 units the character that starts with this byte has.
static size_t unitsOf(char byte) { return !isContinuationByte(byte) + (static_cast<unsigned char>(byte) >= 0xF0); }

size_t utf16Length(Text text) {
  size_t length = 0;
  for (const char byte : text)
    length += unitsOf(byte);
  return length;
}

size_t byteOffset(Text text, size_t position) {
  size_t offset = 0;
  for (size_t units = 0; offset < text.size() && (units < position || isContinuationByte(text[offset])); ++offset)
    units += unitsOf(text[offset]);
  return offset;
}

int compareUtf16(Text a, Text b) {
  size_t same = 0;
  for (constexpr size_t word = 8;
       same + word <= std::min(a.size(), b.size()) && std::memcmp(&a[same], &b[same], word) == 0;)
    same += word;
  const auto [left, right] = std::mismatch(a.begin() + same, a.end(), b.begin() + same, b.end());
  if (left == a.end() || right == b.end())
    return (left != a.end()) - (right != b.end());
  // The bytes EE and EF start U+E000 to U+FFFF, which come after the surrogates.
  const auto rank = [](unsigned char byte) { return byte == 0xEE || byte == 0xEF ? byte + 0x10 : byte; };
  return rank(*left) < rank(*right) ? -1 : 1;
}

} // namespace ktrc::rt
