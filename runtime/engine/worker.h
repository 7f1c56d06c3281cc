#pragma once

#include "runtime/engine/run.h"

namespace ktrc::rt {

/// One thread's share of a run: it claims blocks and carries each through every node that it reaches.
class Worker {
public:
  Worker(Run &run, int thread);

  /// Works on the operator's blocks until it has no more, or the run has failed.
  void drain(size_t source);

private:
  friend class Task;
  /// Unwinds a block that has failed, or that follows one that has.
  struct Stop {};

  bool claimBlock();
  /// Moves what the kernels have counted to the sites.
  void publishCounts();
  bool isPastStop() const;
  bool isCancelled();
  void carryDownstream(size_t from, bool blockEnds, bool onlyKernels = false);
  void visit(size_t node);
  void runKernel(size_t node, const Batch &input);
  void fail(RunFailure failure);
  template <class Action>
  void guarded(size_t node, Action action);

  Run &run_;
  const Plan &plan_;
  const int thread_;
  size_t source_ = 0;
  int64_t block_ = 0;
  /// What the source has given since the last block was claimed.
  int64_t sourceRows_ = 0;
  bool failed_ = false;
  std::vector<Batch> edges_;
  struct NodeState {
    Frame frame;
    std::vector<Batch *> outputs;
    std::vector<int64_t> counts;
    /// Whether the current block will bring nothing after the batch at hand.
    bool lastBatch = false;
  };
  std::vector<NodeState> nodes_;
};

} // namespace ktrc::rt
