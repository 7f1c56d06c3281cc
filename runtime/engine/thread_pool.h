#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace ktrc::rt {

/// The threads of a process. They start only when there is work for them, so a small run starts at most one.
class ThreadPool {
public:
  /// 0 for every core that the process may use.
  explicit ThreadPool(int size);
  ~ThreadPool();

  int size() const { return size_; }
  /// Calls `body(0)` here, and `body(worker)` on each thread that a body recruits. Waits for all, and rethrows.
  void run(const std::function<void(int worker)> &body);
  /// From inside a body: brings in one more thread, if there is one. False if it is too early to ask.
  bool recruit();
  /// Recruits nobody before then, for work that is likely to end sooner than a thread can wake.
  void workAloneUntil(std::chrono::steady_clock::time_point time) { aloneUntil_ = time; }
  /// Calls `body` for each index below `count`, in parallel.
  void forEach(size_t count, const std::function<void(size_t index, int worker)> &body);

private:
  void serve(int worker);
  void callBody(int worker);

  const int size_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::thread> threads_;
  const std::function<void(int)> *body_ = nullptr;
  std::vector<bool> summoned_;
  int recruited_ = 0, busy_ = 0;
  std::chrono::steady_clock::time_point aloneUntil_;
  bool closing_ = false;
  std::exception_ptr failure_;
};

} // namespace ktrc::rt
