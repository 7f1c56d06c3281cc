// Functions that hops and variables are made of.
#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt {

/// A text with its variables expanded in a step's scope. Settings: `text`.
struct ExpandedText {
  ExpandedText(const Settings &settings, const Site &site);
  std::string text;
};

/// The limits of an error hop. Settings: `errors`, `percent` and `after_rows`, texts that may hold variables.
struct RejectionLimits {
  RejectionLimits(const Settings &settings, const Site &site);
  int64_t errors, percent, afterRows;
};

namespace fn {

KTRC_FUNCTION inline Text expand(const ExpandedText &expanded) { return expanded.text; }

/// Fails with the message.
KTRC_FUNCTION inline Checked<bool> fail(Frame &frame, Text message) { return frame.fail(message); }

KTRC_FUNCTION inline bool logicalNot(bool value) { return !value; }

/// Whether it is `turn`'s turn, when rows numbered from 0 are dealt to `turns` takers.
KTRC_FUNCTION inline bool isTurn(int64_t row, int64_t turns, int64_t turn) {
  return turns > 0 && static_cast<uint64_t>(row) % turns == static_cast<uint64_t>(turn);
}

/// Fails if this rejected row passes a limit. Both numbers count the rows before it.
KTRC_FUNCTION Checked<bool> withinRejectionLimits(Frame &frame, int64_t rejectedBefore, int64_t readBefore,
                                                  const RejectionLimits &limits);

} // namespace fn
} // namespace ktrc::rt
