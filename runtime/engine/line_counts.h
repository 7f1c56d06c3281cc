#pragma once

#include <cstdint>
#include <string_view>

namespace ktrc::rt {

/// PDI's counters of rows. A step's input and output are files and tables; it reads from and writes to its hops.
struct LineCounts {
  int64_t input = 0, output = 0, read = 0, written = 0, updated = 0, rejected = 0, deleted = 0;

  using Counter = int64_t LineCounts::*;
  static constexpr std::pair<std::string_view, Counter> counters[] = {
      {"input", &LineCounts::input},     {"output", &LineCounts::output},   {"read", &LineCounts::read},
      {"written", &LineCounts::written}, {"updated", &LineCounts::updated}, {"rejected", &LineCounts::rejected},
      {"deleted", &LineCounts::deleted}};

  LineCounts &operator+=(const LineCounts &other) {
    for (const auto &[name, counter] : counters)
      this->*counter += other.*counter;
    return *this;
  }
};

} // namespace ktrc::rt
