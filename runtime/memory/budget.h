#pragma once

#include <atomic>
#include <cstddef>

namespace ktrc::rt {

/// The memory that the sorts, tables and buffers of a process share. Charging never fails: an operator asks `isTight`
/// between batches, and spills what it holds.
class MemoryBudget {
public:
  /// 0 for half of what the machine or the process's control group allows.
  explicit MemoryBudget(size_t limit) : limit_(limit) {}

  size_t limit() const;
  size_t used() const { return used_.load(std::memory_order_relaxed); }
  /// Whether an operator that holds `held` bytes should spill them. One that holds little need not, as it would only
  /// write scraps while another keeps the budget.
  bool isTight(size_t held) const { return used() > limit() && held > limit() / 8; }

  void charge(size_t bytes) { used_.fetch_add(bytes, std::memory_order_relaxed); }
  void release(size_t bytes) { used_.fetch_sub(bytes, std::memory_order_relaxed); }

private:
  mutable std::atomic<size_t> limit_;
  std::atomic<size_t> used_ = 0;
};

} // namespace ktrc::rt
