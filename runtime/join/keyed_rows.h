#pragma once

#include "runtime/memory/row_buffer.h"

namespace ktrc::rt {

/// Whether the rows' first column, a key, never falls. There must be a row.
bool keysAscend(const Value *rows, size_t stride, size_t count);

/// A stored input of a merge join: rows of an ordered key and a record.
class KeyedRows {
public:
  explicit KeyedRows(const Site &site) : rows(site, {Type::Binary, Type::Binary}) {}

  /// After the last row. Uses every thread.
  void seal(Context &context);
  bool isSorted() const { return sorted_; }
  /// Where the rows with the key are, or would be. The rows must be sorted.
  IndexRange find(RowCursor &cursor, Text key) const;

  /// Makes `count` work, at eight bytes a row.
  void countKeys(MemoryBudget &budget);
  /// How many rows have the key, wherever they are. If two keys have the same 64-bit hash it is too high.
  size_t count(Text key) const;

  RowBuffer rows;

private:
  bool sorted_ = true;
  /// For each chunk.
  std::vector<std::string> lastKeys_;
  Buffer sortedHashes_;
};

} // namespace ktrc::rt
