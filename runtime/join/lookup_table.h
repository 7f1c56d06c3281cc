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
  struct View;
  View view() const;

  Buffer fetched_, slots_;
  /// The first is what a free slot refers to.
  std::vector<const char *> chunks_;
};

} // namespace ktrc::rt
