#include "runtime/functions/lengths.h"

#include "runtime/text/unicode.h"

namespace ktrc::rt {

MasksByLength::MasksByLength(const Settings &settings, const Site &) : settings_(settings) {
  for (int64_t length = 0; length < 64; ++length)
    usual_.push_back(make(length));
}

NumberMask MasksByLength::make(int64_t length) const {
  const Settings &precision = settings_["precision"];
  Settings settings = settings_;
  if (const auto mask = maskOfLength(length, precision.isMissing() ? std::nullopt : std::optional(precision.integer())))
    settings.set("mask", *mask);
  return NumberMask(settings);
}

int64_t fn::longerOf(int64_t length, std::optional<Text> text) {
  return text ? std::max(length, static_cast<int64_t>(utf16Length(*text))) : length;
}

void fn::formatIntegerByLength(TextBuilder &out, int64_t value, int64_t length, const MasksByLength &masks) {
  masks.write(out, value, length);
}

void fn::formatNumberByLength(TextBuilder &out, double value, int64_t length, const MasksByLength &masks) {
  masks.write(out, value, length);
}

void fn::formatBigNumberByLength(TextBuilder &out, BigNumber value, int64_t length, const MasksByLength &masks) {
  masks.write(out, value, length);
}

} // namespace ktrc::rt
