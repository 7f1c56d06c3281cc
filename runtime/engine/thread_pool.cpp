#include "runtime/engine/thread_pool.h"

#include <atomic>
#include <sched.h>
#include <utility>

namespace ktrc::rt {

static int usableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

ThreadPool::ThreadPool(int size) : size_(size ? size : usableCores()), summoned_(size_) {}

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  for (std::thread &thread : threads_)
    thread.join();
}

void ThreadPool::callBody(int worker) {
  try {
    (*body_)(worker);
  } catch (...) {
    const std::lock_guard lock(mutex_);
    failure_ = failure_ ? failure_ : std::current_exception();
  }
}

void ThreadPool::run(const std::function<void(int)> &body) {
  body_ = &body;
  recruited_ = 0;
  callBody(0);
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return busy_ == 0; });
  if (failure_)
    std::rethrow_exception(std::exchange(failure_, nullptr));
}

bool ThreadPool::recruit() {
  if (std::chrono::steady_clock::now() < aloneUntil_)
    return false;
  const std::lock_guard lock(mutex_);
  const int worker = recruited_ + 1;
  if (worker == size_)
    return true;
  if (worker > static_cast<int>(threads_.size()))
    threads_.emplace_back([this, worker] { serve(worker); });
  summoned_[worker] = true;
  ++recruited_;
  ++busy_;
  changed_.notify_all();
  return true;
}

void ThreadPool::serve(int worker) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, [&] { return closing_ || summoned_[worker]; }), !closing_) {
    summoned_[worker] = false;
    lock.unlock();
    callBody(worker);
    lock.lock();
    --busy_;
    changed_.notify_all();
  }
}

void ThreadPool::forEach(size_t count, const std::function<void(size_t, int)> &body) {
  std::atomic<size_t> next = 0;
  run([&](int worker) {
    bool hasRecruited = false;
    for (size_t index; (index = next++) < count;) {
      hasRecruited = hasRecruited || (index + 1 < count && recruit());
      body(index, worker);
    }
  });
}

} // namespace ktrc::rt
