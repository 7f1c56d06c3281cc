#pragma once

#include "runtime/memory/buffer.h"
#include "runtime/sort/digest.h"
#include "runtime/sort/record.h"

namespace ktrc::rt {
class ThreadPool;
}

namespace ktrc::rt::sort {

struct Entry {
  uint64_t digest;
  const Record *record;
};

/// Records to be sorted.
struct Unsorted {
  std::vector<Segment> segments;
  /// Of all their keys.
  Variation variation;
  /// Whether positions settle ties. Otherwise the order of the segments does.
  bool byPosition = false;
};

/// What sorting needs for each record, besides the record.
constexpr size_t bytesToSortRecord = 2 * sizeof(Entry);

/// An Entry for each record, in the order of their keys. Without a pool only the calling thread works.
Buffer sortRecords(const Unsorted &records, MemoryBudget &budget, ThreadPool *pool);

/// Calls `visit` with each entry's record, which has been fetched ahead.
template <class Visit>
void forEachRecord(std::span<const Entry> entries, Visit visit) {
  constexpr size_t distance = 12;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (i + distance < entries.size())
      entries[i + distance].record->prefetch();
    visit(*entries[i].record);
  }
}

} // namespace ktrc::rt::sort
