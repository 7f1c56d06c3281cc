#pragma once

#include "runtime/engine/plan.h"
#include "runtime/engine/site.h"

#include <deque>

namespace ktrc::rt {

/// The rows that each node takes in, and the time that it takes, for `--profile`. When off it costs a test per batch.
class Profile {
public:
  Profile(const Plan &plan, int threads, bool isOn);

  /// The node that stands for waiting for a turn.
  size_t waiting() const { return plan_.nodes.size(); }
  void countRows(int thread, size_t node, size_t rows);

  /// Charges the thread's time to a node while it lives, and then again to the node before.
  class Charge {
  public:
    Charge(Profile &profile, int thread, size_t node)
        : profile_(profile), thread_(thread), outer_(profile.switchTo(thread, node)) {}
    Charge(const Charge &) = delete;
    ~Charge() { profile_.switchTo(thread_, outer_); }

  private:
    Profile &profile_;
    int thread_;
    size_t outer_;
  };

  /// A list of {operator, steps, rows, nanoseconds} for each node and for waiting, and then of {step, read, written,
  /// ...} for each copy of a step.
  Settings report(const std::deque<Site> &sites) const;

private:
  struct Tally {
    int64_t rows = 0, nanoseconds = 0;
  };
  struct alignas(128) Thread {
    std::vector<Tally> nodes;
    size_t current;
    int64_t since = 0;
  };
  size_t switchTo(int thread, size_t node);

  const Plan &plan_;
  std::vector<Thread> threads_;
};

} // namespace ktrc::rt
