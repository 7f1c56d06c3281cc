#pragma once

#include "runtime/engine/operator.h"

namespace ktrc::rt {

/// For an operator that usually makes about as many rows as it takes, but may make any number. A flush keeps the turns
/// downstream until the block ends, which stalls the other threads, so it is put off for longer than usual.
inline void flushIfCrowded(const Task &task, const Batch &output) {
  constexpr size_t rowsBetweenLooks = 64, mostRows = 32 << 10, mostText = 16 << 20;
  if (output.size() % rowsBetweenLooks == 0 && (output.size() >= mostRows || task.text().footprint() >= mostText))
    task.flush();
}

} // namespace ktrc::rt
