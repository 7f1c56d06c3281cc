#include "runtime/functions/lengths.h"

#include "runtime/text/unicode.h"

#include <memory>

namespace ktrc::rt {

MasksByLength::~MasksByLength() {
  for (const NumberMask *mask : usual_)
    delete mask;
}

const NumberMask &MasksByLength::usual(int64_t length) const {
  const NumberMask *known = usual_[length];
  if (known)
    return *known;
  auto made = std::make_unique<NumberMask>(make(length));
  return usual_[length].compare_exchange_strong(known, made.get()) ? *made.release() : *known;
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
