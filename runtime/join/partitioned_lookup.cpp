#include "runtime/join/partitioned_lookup.h"

#include "runtime/engine/thread_pool.h"
#include "runtime/join/lookup_table.h"
#include "runtime/memory/key_bytes.h"
#include "runtime/operators/fan_out.h"

#include <algorithm>

namespace ktrc::rt {

/// Each takes descriptors and buffers.
constexpr size_t mostPartitions = 64;

PartitionedLookup::PartitionedLookup(const Site &site, const RowBuffer &table, const std::vector<Type> &probeTypes)
    : site_(site), pages_(site),
      partitions_(std::min(table.divide(tableAllowance(), LookupTable::bytesPerRow).size(), mostPartitions)),
      tables_(scatter(table, table.types())), probes_(site, probeTypes, RowBuffer::DiskOnly) {}

size_t PartitionedLookup::tableAllowance() const {
  const MemoryBudget &budget = site_.context().memory;
  return std::max(budget.limit() - std::min(budget.used(), budget.limit()), budget.limit() / 4);
}

std::vector<IndexRange> PartitionedLookup::stripesOf(const RowBuffer &rows) const {
  return rows.divide(std::min<size_t>(site_.context().memory.limit() / 8, 2 << 20));
}

/// Takes bits of the hash that the table uses neither for its slots nor for its tags.
size_t PartitionedLookup::partitionOf(Value key) const {
  return static_cast<uint16_t>(hashKey(key.text()) >> 16) * partitions_ >> 16;
}

PartitionedLookup::Partitions PartitionedLookup::scatter(const RowBuffer &rows, const std::vector<Type> &firstColumns) {
  Partitions partitions(partitions_);
  for (std::unique_ptr<RowBuffer> &partition : partitions)
    partition = std::make_unique<RowBuffer>(site_, firstColumns, RowBuffer::DiskOnly);
  const std::vector<IndexRange> stripes = stripesOf(rows);
  site_.context().pool.forEach(stripes.size(), [&](size_t stripe, int thread) {
    std::vector<RowBuffer::Writer> writers;
    for (const std::unique_ptr<RowBuffer> &partition : partitions)
      writers.emplace_back(*partition, stripe);
    RowPage &page = pages_[thread];
    page.load(rows, stripes[stripe]);
    for (size_t row = 0; row < page.size(); ++row)
      writers[partitionOf(*page[row])].add(page[row]);
    for (RowBuffer::Writer &writer : writers)
      writer.finish();
  });
  for (const std::unique_ptr<RowBuffer> &partition : partitions)
    partition->seal();
  return partitions;
}

// A partition that is still too large, as when one key has many rows, is taken in slices. A later slice overrules the
// answers so far. The result is null if the partition is empty.
std::unique_ptr<RowBuffer> PartitionedLookup::answer(const RowBuffer &rows, const RowBuffer &keys) {
  std::unique_ptr<RowBuffer> answers;
  if (keys.size() == 0)
    return answers;
  for (const IndexRange slice : rows.divide(tableAllowance(), LookupTable::bytesPerRow)) {
    const LookupTable table(rows, slice, site_.context());
    const std::unique_ptr<RowBuffer> earlier = std::move(answers);
    answers = std::make_unique<RowBuffer>(site_, std::vector{Type::Binary}, RowBuffer::DiskOnly);
    site_.context().pool.forEach(stripes_.size(), [&](size_t stripe, int thread) {
      RowPage &page = pages_[thread];
      page.load(keys, keys.chunksOfOrder(static_cast<int64_t>(stripe)));
      table.find({page[0], 1}, page.size(), {page[0], 1});
      RowCursor fallback(earlier ? *earlier : keys);
      RowBuffer::Writer writer(*answers, static_cast<int64_t>(stripe));
      for (size_t row = 0; row < page.size(); ++row)
        writer.add(earlier && page[row]->isNull() ? fallback[page.rows().begin + row] : page[row]);
      writer.finish();
    });
    answers->seal();
  }
  return answers;
}

void PartitionedLookup::lookUp() {
  probes_.seal();
  stripes_ = stripesOf(probes_);
  Partitions keys = scatter(probes_, {Type::Binary});
  for (size_t partition = 0; partition < partitions_; ++partition) {
    answers_.push_back(answer(*tables_[partition], *keys[partition]));
    tables_[partition].reset();
    keys[partition].reset();
  }
}

void PartitionedLookup::produce(const Task &task, size_t block) {
  struct Answers {
    RowCursor rows;
    size_t next;
  };
  std::vector<std::optional<Answers>> sources(partitions_);
  for (size_t partition = 0; partition < partitions_; ++partition)
    if (const RowBuffer *answers = answers_[partition].get())
      if (const IndexRange chunks = answers->chunksOfOrder(static_cast<int64_t>(block)); chunks.size() > 0)
        sources[partition] = {RowCursor(*answers), answers->chunks()[chunks.begin].rows.begin};

  RowPage &page = pages_[task];
  page.load(probes_, stripes_[block]);
  Batch &out = task.output();
  for (size_t row = 0; row < page.size(); ++row) {
    std::optional<Answers> &source = sources[partitionOf(*page[row])];
    out.push({source ? source->rows.keep(task, source->next++, 0) : Value(), Batch::handleOf(page[row] + 1)});
    flushIfCrowded(task, out);
  }
}

} // namespace ktrc::rt
