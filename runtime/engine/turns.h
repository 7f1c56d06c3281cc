#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <vector>

namespace ktrc::rt {

/// Lets blocks pass a node in order. A block only ever waits for earlier ones, so nothing can deadlock.
class Turns {
public:
  static constexpr int64_t noBlock = INT64_MAX;

  Turns(int threads, size_t nodes);

  /// Blocks must be started in the order of their numbers.
  void start(int thread, int64_t block);
  void pass(int thread, size_t node);
  void finish(int thread) { start(thread, noBlock); }
  /// Waits until every earlier block has passed the node. False if one of them has failed instead.
  bool await(int thread, size_t node);

  void markFailed(int64_t block);
  int64_t firstFailed() const { return firstFailed_; }

private:
  struct alignas(128) Progress {
    std::atomic<int64_t> block = noBlock;
    /// For each node, the last block with which this thread has passed it.
    std::vector<std::atomic<int64_t>> passed;
  };
  void wakeSleepers();

  std::vector<Progress> threads_;
  std::atomic<int64_t> firstFailed_ = noBlock;
  std::atomic<int> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
};

} // namespace ktrc::rt
