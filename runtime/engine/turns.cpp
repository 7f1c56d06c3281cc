#include "runtime/engine/turns.h"

namespace ktrc::rt {

Turns::Turns(int threads, size_t nodes) : threads_(threads) {
  for (Progress &thread : threads_)
    thread.passed = std::vector<std::atomic<int64_t>>(nodes);
}

void Turns::wakeSleepers() {
  if (sleepers_ > 0) {
    const std::lock_guard lock(mutex_);
    changed_.notify_all();
  }
}

void Turns::start(int thread, int64_t block) {
  threads_[thread].block = block;
  wakeSleepers();
}

void Turns::pass(int thread, size_t node) {
  threads_[thread].passed[node] = threads_[thread].block.load();
  wakeSleepers();
}

void Turns::markFailed(int64_t block) {
  const std::lock_guard lock(mutex_);
  firstFailed_ = std::min(firstFailed_.load(), block);
  changed_.notify_all();
}

bool Turns::await(int thread, size_t node) {
  const int64_t block = threads_[thread].block;
  const auto mayGo = [&] {
    for (const Progress &other : threads_)
      if (const int64_t theirs = other.block; theirs < block && other.passed[node] < theirs)
        return firstFailed_ < block;
    return true;
  };
  // Most waits are far shorter than a sleep and its wake-up.
  constexpr int spins = 2000;
  for (int spin = 0; spin < spins && !mayGo(); ++spin)
    __builtin_ia32_pause();
  if (!mayGo()) {
    std::unique_lock lock(mutex_);
    ++sleepers_;
    changed_.wait(lock, mayGo);
    --sleepers_;
  }
  return firstFailed_ >= block;
}

} // namespace ktrc::rt
