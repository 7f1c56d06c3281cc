#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt {

/// Settings: `start`, `increment` and `maximum`, texts that may hold variables, and `shared_with`, a list of the same
/// for the steps that draw from this counter before.
struct Counter {
  Counter(const Settings &settings, const Site &site);

  int64_t start, increment;
  /// How many values come before it starts again.
  uint64_t period;
  /// Whether it has a maximum ahead of it. If not, the period ends where an Integer does.
  bool wraps;
};

namespace fn {

/// The value for a row, when `earlier` values went to other steps.
KTRC_FUNCTION inline Checked<int64_t> sequenceValue(Frame &frame, int64_t row, int64_t earlier,
                                                    const Counter &counter) {
  auto steps = static_cast<uint64_t>(row + earlier);
  if (steps >= counter.period) [[unlikely]] {
    if (!counter.wraps)
      return frame.fail("the sequence has passed the range of an Integer");
    steps %= counter.period;
  }
  return static_cast<int64_t>(counter.start + steps * counter.increment);
}

} // namespace fn
} // namespace ktrc::rt
