// Memory that counts against the budget. Large pieces lie on huge pages, as page faults would otherwise cost more than
// the work done in them, and go back to the system when they are freed.
#pragma once

#include "runtime/memory/budget.h"

#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace ktrc::rt {

/// Bytes that start as zeros, aligned to 16, and to a page if there are many.
class Buffer {
public:
  Buffer() = default;
  Buffer(MemoryBudget &budget, size_t size);
  Buffer(Buffer &&other) noexcept { swap(other); }
  Buffer &operator=(Buffer other) noexcept { return swap(other), *this; }
  ~Buffer();

  /// Keeps the contents, at a new address. Many pages are moved, not copied.
  void grow(MemoryBudget &budget, size_t size);

  char *data() const { return data_; }
  size_t size() const { return size_; }
  template <class T>
  std::span<T> as() const {
    return {reinterpret_cast<T *>(data_), size_ / sizeof(T)};
  }

private:
  void swap(Buffer &other) noexcept {
    std::swap(budget_, other.budget_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

  MemoryBudget *budget_ = nullptr;
  char *data_ = nullptr;
  size_t size_ = 0;
};

/// Hands out zeroed bytes that never move, and frees them all at once. For one thread at a time.
class Arena {
public:
  /// Bytes that may be read after any allocation, and written after the latest.
  static constexpr size_t slack = 64;

  explicit Arena(MemoryBudget &budget) : budget_(&budget) {}

  /// Allocations lie end to end, so they are aligned if all their sizes are.
  char *allocate(size_t size) {
    if (static_cast<size_t>(limit_ - cursor_) <= size) [[unlikely]]
      grow(size);
    return std::exchange(cursor_, cursor_ + size);
  }
  std::string_view copy(std::string_view bytes) {
    char *out = allocate(bytes.size());
    return {out, bytes.copy(out, bytes.size())};
  }
  size_t footprint() const { return footprint_; }
  void clear() { *this = Arena(*budget_); }

private:
  void grow(size_t size);

  MemoryBudget *budget_;
  char *cursor_ = nullptr, *limit_ = nullptr;
  size_t footprint_ = 0;
  std::vector<Buffer> chunks_;
};

} // namespace ktrc::rt
