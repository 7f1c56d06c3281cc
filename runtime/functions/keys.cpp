#include "runtime/functions/keys.h"

#include "runtime/text/unicode.h"

#include <algorithm>

namespace ktrc::rt {

void keys::appendText(TextBuilder &out, Text text, bool descending, bool ignoresCase) {
  const size_t start = out.size();
  ignoresCase ? appendFolded(out, text) : out.append(text);
  char *end = out.reserve(0);
  // The last step runs into the builder's slack.
  for (char *at = end - (out.size() - start); at < end; at += sizeof(Lanes)) {
    Lanes bytes;
    std::memcpy(&bytes, at, sizeof bytes);
    bytes = encodeText(bytes) ^ static_cast<uint8_t>(inversion(descending));
    std::memcpy(at, &bytes, sizeof bytes);
  }
}

/// The decimal digits of a two's complement number's magnitude, least significant first.
static std::string reversedDigits(std::string_view bytes, bool negative) {
  std::vector<uint8_t> magnitude(bytes.begin(), bytes.end());
  for (unsigned carry = 1; uint8_t &byte : magnitude)
    if (negative) {
      carry += static_cast<uint8_t>(~byte);
      byte = static_cast<uint8_t>(carry);
      carry >>= 8;
    }
  std::string digits;
  while (true) {
    while (!magnitude.empty() && magnitude.back() == 0)
      magnitude.pop_back();
    if (magnitude.empty())
      return digits;
    unsigned rest = 0;
    for (size_t i = magnitude.size(); i-- > 0; rest %= 10) {
      rest = rest << 8 | magnitude[i];
      magnitude[i] = static_cast<uint8_t>(rest / 10);
    }
    digits += static_cast<char>('0' + rest);
  }
}

void fn::keyOfBigNumber(TextBuilder &out, std::optional<BigNumber> value, bool descending) {
  if (!value)
    return keyOfInteger(out, std::nullopt, descending);
  int32_t scale = 0;
  std::memcpy(&scale, value->bytes.data(), sizeof scale);
  const bool negative = value->bytes.back() < 0;
  std::string digits = reversedDigits(value->bytes.substr(sizeof scale), negative);
  std::ranges::reverse(digits);
  keyOfInteger(out, digits.empty() ? 0 : negative ? -1 : 1, descending);
  if (digits.empty())
    return;
  keyOfInteger(out, static_cast<int64_t>(digits.size()) - scale, descending != negative);
  keyOfString(out, Text(digits).substr(0, digits.find_last_not_of('0') + 1), descending != negative, false, false);
}

void fn::keyOfBinary(TextBuilder &out, std::optional<Binary> value, bool descending) {
  keyOfInteger(out, value ? std::optional<int64_t>(value->bytes.size()) : std::nullopt, descending);
  for (char byte : value.value_or(Binary()).bytes)
    out.append(static_cast<char>(byte ^ 0x80 ^ keys::inversion(descending)));
}

} // namespace ktrc::rt
