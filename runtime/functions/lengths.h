// For a field whose length is known only when the run starts.
#pragma once

#include "runtime/base/settings.h"
#include "runtime/numbers/number_mask.h"

#include <array>
#include <atomic>

namespace ktrc::rt {

/// The masks that lengths imply. Settings: those of a NumberMask, whose `mask` serves where no length does, and
/// `precision`, which is missing for an Integer.
class MasksByLength {
public:
  MasksByLength(const Settings &settings, const Site &) : settings_(settings) {}
  ~MasksByLength();

  template <class Number>
  void write(TextBuilder &out, Number value, int64_t length) const {
    if (static_cast<uint64_t>(length) < usual_.size())
      writeMasked(out, value, usual(length));
    else
      writeMasked(out, value, make(length));
  }

private:
  NumberMask make(int64_t length) const;
  const NumberMask &usual(int64_t length) const;

  const Settings &settings_;
  /// Made when first needed, as a run for one row needs one.
  mutable std::array<std::atomic<const NumberMask *>, 64> usual_{};
};

namespace fn {

/// The length of the text in UTF-16 units, if that is more.
KTRC_FUNCTION int64_t longerOf(int64_t length, std::optional<Text> text);
KTRC_FUNCTION inline bool spellsBoolean(int64_t length) { return length >= 3; }

KTRC_FUNCTION void formatIntegerByLength(TextBuilder &out, int64_t value, int64_t length, const MasksByLength &masks);
KTRC_FUNCTION void formatNumberByLength(TextBuilder &out, double value, int64_t length, const MasksByLength &masks);
KTRC_FUNCTION void formatBigNumberByLength(TextBuilder &out, BigNumber value, int64_t length,
                                           const MasksByLength &masks);

} // namespace fn
} // namespace ktrc::rt
