#pragma once

#include "runtime/memory/spill_file.h"
#include "runtime/sort/radix_sort.h"

#include <deque>

namespace ktrc::rt::sort {

/// Sorted runs on disk, in pages whose first keys are kept. They are read back one interval of keys at a time, and
/// threads can work on different intervals, which a merge would not allow.
class SpilledRuns {
public:
  /// The keys from `low` to below `high`, with the pages that can hold them. An empty `high` is no limit.
  struct Interval {
    Text low, high;
    std::vector<SpillFile::Extent> pages;
  };

  explicit SpilledRuns(const Site &site) : budget_(site.context().memory), file_(site), keys_(budget_) {}

  /// Any number of threads may write at once. `bytes` is about the size of the records.
  void write(std::span<const Entry> run, size_t bytes);
  bool empty() const { return pages_.empty(); }

  void endWriting();
  /// False if there is none left.
  bool nextInterval(Interval &interval);
  /// The records of the interval, which lie in `bytes`.
  Unsorted read(const Interval &interval, Buffer &bytes) const;

private:
  struct Page {
    Text firstKey;
    SpillFile::Extent extent;
    size_t run;
  };
  void writePage(Text records, size_t run);

  MemoryBudget &budget_;
  SpillFile file_;
  std::atomic<size_t> runs_ = 0;
  std::mutex mutex_;
  Arena keys_;
  std::deque<Page> pages_;
  size_t nextPage_ = 0;
  /// For each run, its last page before `nextPage_`.
  std::vector<SpillFile::Extent> openPages_;
};

} // namespace ktrc::rt::sort
