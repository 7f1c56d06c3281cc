// A lookup whose table does not fit in memory. The table's rows and the probes' keys are divided by hash, and each
// partition is looked up alone, which gives its answers in the order of its probes. The probing rows are then replayed,
// and each takes the next answer of its partition.
#pragma once

#include "runtime/memory/row_buffer.h"

namespace ktrc::rt {

class PartitionedLookup {
public:
  /// The first column of a probe is its key. `table` is not needed afterwards.
  PartitionedLookup(const Site &site, const RowBuffer &table, const std::vector<Type> &probeTypes);

  void addProbes(const Task &task, const Batch &rows) { probes_.append(task, rows); }
  /// After the last probe. Uses every thread.
  void lookUp();

  size_t blocks() const { return stripes_.size(); }
  /// Makes an output row for each probe of the block: the record or null, and the probe's handle.
  void produce(const Task &task, size_t block);

private:
  using Partitions = std::vector<std::unique_ptr<RowBuffer>>;

  size_t tableAllowance() const;
  std::vector<IndexRange> stripesOf(const RowBuffer &rows) const;
  size_t partitionOf(Value key) const;
  Partitions scatter(const RowBuffer &rows, const std::vector<Type> &firstColumns);
  std::unique_ptr<RowBuffer> answer(const RowBuffer &table, const RowBuffer &keys);

  const Site &site_;
  PerThread<RowPage> pages_;
  size_t partitions_;
  Partitions tables_, answers_;
  RowBuffer probes_;
  /// The probes in units of work. A chunk of keys or of answers has the number of its stripe as its order.
  std::vector<IndexRange> stripes_;
};

} // namespace ktrc::rt
