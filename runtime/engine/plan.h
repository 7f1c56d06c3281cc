#pragma once

#include "runtime/base/settings.h"
#include "runtime/engine/kernel.h"
#include "runtime/engine/line_counts.h"

#include <memory>
#include <mutex>

namespace ktrc::rt {

/// A program's graph of kernels and operators, read once and shared by all its runs.
struct Plan {
  struct Node {
    /// Exactly one is set.
    Kernel *kernel = nullptr;
    OperatorFactory *factory = nullptr;
    const Settings *settings = nullptr;
    size_t site = 0;
    /// Indices into `edges`.
    std::vector<size_t> inputs, outputs;
    /// For a kernel: it has state, or it needs KernelCall::rowsBefore.
    bool ordered = false, numbered = false;
    /// The nodes that rows leaving this one reach in the same block, in order.
    std::vector<size_t> downstream;
    /// How many of KernelCall::counts there are.
    size_t countedStreams = 0;
  };
  /// Several kernels may write to an edge. One node reads it.
  struct Edge {
    Layout layout;
    size_t reader = 0, readerInput = 0, lastWriter = 0;
  };
  /// One of a kernel's counted streams adds to a counter of a step.
  struct Count {
    size_t node, stream, site;
    LineCounts::Counter counter;
    int64_t weight;
  };

  explicit Plan(const Program &program);
  Plan(const Plan &) = delete;

  const std::string &name() const { return description["name"].text(); }
  bool isJob() const { return description["job"].flag(); }
  /// The plan of a job's entry, or of a file that the executable holds. It is read when first asked for.
  const Plan &part(size_t index) const;

  const Program &program;
  const Settings description;
  /// In the order in which they are visited.
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<Count> counts;

private:
  mutable std::mutex partsMutex_;
  mutable std::vector<std::unique_ptr<const Plan>> parts_;
};

} // namespace ktrc::rt
