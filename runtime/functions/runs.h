// Functions that divide rows into runs, and number them.
#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt {

/// The batches in which Sort rows takes presorted rows. No settings.
struct PresortedBatches {
  PresortedBatches(const Settings &, const Site &) {}

  std::string key;
  int64_t number = 0;
  bool takesAnyKey = true;
};

/// Settings: `start` and `increment`, texts that may hold variables. What is not a 32-bit number means 1.
struct RunSequence {
  RunSequence(const Settings &settings, const Site &site);
  int64_t start, increment;
};

namespace fn {

/// The number of a row's batch. As in PDI, the row after a change of key joins the new batch whatever its own key.
KTRC_FUNCTION int64_t presortedBatch(Binary key, PresortedBatches &batches);

/// Which run a row is in, when rows numbered from 0 are taken `size` at a time.
KTRC_FUNCTION inline int64_t runOfRow(int64_t row, int64_t size) { return row / size; }

// In these, `line` counts the rows of a run from 1.
KTRC_FUNCTION inline bool isRepeat(int64_t line) { return line > 1; }
KTRC_FUNCTION inline int64_t sequenceAtLine(int64_t line, const RunSequence &sequence) {
  return sequence.start + (line - 1) * sequence.increment;
}

} // namespace fn
} // namespace ktrc::rt
