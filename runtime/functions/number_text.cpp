#include "runtime/functions/number_text.h"

namespace ktrc::rt {

Checked<int64_t> fn::parseJavaInteger(Frame &frame, Text text) {
  if (const std::optional<int64_t> value = readJavaInteger(text))
    return *value;
  return frame.fail(quote(text), " is not an Integer");
}

Checked<double> fn::parseJavaNumber(Frame &frame, Text text) {
  if (const std::optional<double> value = readJavaNumber(text))
    return *value;
  return frame.fail(quote(text), " is not a Number");
}

Checked<BigNumber> fn::parseJavaBigNumber(Frame &frame, Text text) {
  if (const std::optional<BigNumber> value = big::parse(frame.text, text))
    return *value;
  return frame.fail(quote(text), " is not a BigNumber");
}

void fn::formatBigNumber(TextBuilder &out, BigNumber value, const NumberMask &mask) {
  const auto word = static_cast<int64_t>(big::lowBits(value));
  if (!big::isSmall(value) || word != big::lowBits(value) || !writeShort(out, word, big::scale(value), mask))
    writeMasked(out, value, mask);
}

} // namespace ktrc::rt
