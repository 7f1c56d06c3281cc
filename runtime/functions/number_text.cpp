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

} // namespace ktrc::rt
