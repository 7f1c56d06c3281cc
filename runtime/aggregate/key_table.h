#pragma once

#include "runtime/engine/batch.h"
#include "runtime/memory/buffer.h"
#include "runtime/memory/key_head.h"

#include <shared_mutex>

namespace ktrc::rt::aggregate {

/// Numbers keys from 0, in the order in which they are added. One thread at a time may add while others `find`, so a
/// block looks its keys up before its turn, and only new keys are left for the turn itself.
class KeyTable {
public:
  static constexpr uint32_t absent = UINT32_MAX;

  /// For each row of a batch whose first column is a key.
  struct Found {
    std::vector<uint32_t> numbers, hashes;
    size_t missing = 0;
    /// The table's size before the search.
    size_t tableSize = 0;
  };

  explicit KeyTable(MemoryBudget &budget) : budget_(budget), longKeys_(budget) {}

  size_t size() const { return size_.load(std::memory_order_acquire); }
  void find(const Batch &rows, Found &found) const;
  /// Adds the missing keys. If that would take too much of the budget, with `bytesPerKey` more for each key, the table
  /// is closed for good, and the keys that it lacks stay absent.
  void addMissing(const Batch &rows, Found &found, size_t bytesPerKey);
  /// Whether the key is new. It is added whatever the budget.
  bool add(Text key);

private:
  /// A key shorter than a head, or else the address and size of a key, and a last byte that is not zero.
  using Key = KeyHead;
  /// The hash above the number plus one. 0 is free.
  using Slot = std::atomic<uint64_t>;
  struct View;

  View view() const;
  bool hasRoomFor(size_t count, size_t bytesPerKey) const;
  void reserve(size_t count);
  uint32_t findOrAdd(const View &table, Text key, uint32_t hash);

  MemoryBudget &budget_;
  /// Held alone while the buffers move.
  mutable std::shared_mutex moving_;
  Buffer slots_, keys_;
  Arena longKeys_;
  std::atomic<size_t> size_ = 0;
  bool closed_ = false;
};

} // namespace ktrc::rt::aggregate
