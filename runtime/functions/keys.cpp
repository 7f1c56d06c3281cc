#include "runtime/functions/keys.h"

#include "runtime/text/unicode.h"
#include "runtime/value/big_number.h"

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

void fn::keyOfBigNumber(TextBuilder &out, std::optional<BigNumber> value, bool descending) {
  const int sign = value ? big::sign(*value) : 0;
  keyOfInteger(out, value ? std::optional<int64_t>(sign) : std::nullopt, descending);
  if (!value || sign == 0)
    return;
  Decimal number;
  big::toDecimal(*value, number);
  number.stripZeros();
  const bool largerFirst = descending != (sign < 0);
  keyOfInteger(out, number.point, largerFirst);
  keyOfString(out, number.digits(), largerFirst, /*ignoresCase=*/false, /*emptyIsNull=*/false);
}

void fn::keyOfScale(TextBuilder &out, BigNumber value) { keyOfInteger(out, big::scale(value), /*descending=*/false); }

void fn::keyOfBinary(TextBuilder &out, std::optional<Binary> value, bool descending) {
  keyOfInteger(out, value ? std::optional<int64_t>(value->bytes.size()) : std::nullopt, descending);
  for (char byte : value.value_or(Binary()).bytes)
    out.append(static_cast<char>(byte ^ 0x80 ^ keys::inversion(descending)));
}

} // namespace ktrc::rt
