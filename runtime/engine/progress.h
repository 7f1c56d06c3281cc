#pragma once

#include "runtime/engine/site.h"

#include <chrono>

namespace ktrc::rt {

/// Tells a person at a terminal which step is giving rows, and how many, once a run has lasted a while.
class Progress {
public:
  explicit Progress(Log &log);
  ~Progress();

  /// The step's operator is about to be drained.
  void begin(const Site &site) { site_ = &site, rows_ = 0; }
  /// Calls come one at a time.
  void advance(int64_t rows);

private:
  using Clock = std::chrono::steady_clock;

  /// Null if nobody is looking.
  Log *const log_;
  const Site *site_ = nullptr;
  int64_t rows_ = 0;
  Clock::time_point start_, next_;
};

} // namespace ktrc::rt
