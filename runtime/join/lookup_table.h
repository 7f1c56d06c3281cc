#pragma once

#include "runtime/memory/row_buffer.h"

namespace ktrc::rt {

/// One column of some rows.
template <class V>
struct ColumnView {
  V *first;
  size_t stride;

  V &operator[](size_t row) const { return first[row * stride]; }
};

/// A hash index over chunks of a buffer whose rows are a key and a record. The rows stay where they are, so a record
/// lies beside its key. Of rows with the same key, the last counts.
class LookupTable {
public:
  /// Sparse enough that most probes end at their first slot.
  static constexpr size_t bytesPerRow = 3 * sizeof(uint64_t);

  /// Uses every thread. The buffer must outlive the table.
  LookupTable(const RowBuffer &rows, IndexRange chunks, Context &context);

  /// Sets each record to that of its key, or to null.
  void find(ColumnView<const Value> keys, size_t count, ColumnView<Value> records) const;

private:
  void insertChunk(size_t chunk, size_t rows);
  void insert(uint64_t hash, uint64_t slot);
  size_t home(uint64_t hash) const;
  size_t after(size_t index) const { return index + 1 == slots_.size() ? 0 : index + 1; }
  size_t nextCandidate(uint64_t hash, size_t index) const;
  const char *rowOf(uint64_t slot) const;

  Buffer fetched_, slotBytes_;
  /// From the top: 16 bits of the hash, 32 for the chunk, counted from 1, and 16 for the row's offset. 0 is free.
  std::span<uint64_t> slots_;
  std::vector<const char *> chunks_;
};

} // namespace ktrc::rt
