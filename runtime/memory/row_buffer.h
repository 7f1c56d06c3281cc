// Rows that are kept in order: in memory while the budget has room, and after that in a spill file.
#pragma once

#include "runtime/engine/operator.h"
#include "runtime/memory/buffer.h"
#include "runtime/memory/spill_file.h"

namespace ktrc::rt {

/// Indices of chunks or of rows.
struct IndexRange {
  size_t begin = 0, end = 0;

  size_t size() const { return end - begin; }
  bool contains(size_t index) const { return index - begin < size(); }
};

/// Many threads write it, it is sealed, and then many threads read it.
class RowBuffer {
public:
  /// Every row of a chunk starts within this many bytes.
  static constexpr size_t chunkBytes = 32 << 10;
  enum Placement : uint8_t { MemoryFirst, DiskOnly };

  /// Whole rows, as row_codec.h writes them.
  struct Chunk {
    /// Chunks are sorted by this, and otherwise stay in the order in which they were written.
    int64_t order;
    IndexRange rows;
    /// Null if they are in the file.
    const char *bytes;
    SpillFile::Extent extent;
  };

  /// Appends rows on one thread.
  class Writer {
  public:
    Writer(RowBuffer &buffer, int64_t order) : buffer_(&buffer), order_(order) {}
    void add(const Value *row);
    void finish();

  private:
    RowBuffer *buffer_;
    int64_t order_;
    TextBuilder bytes_;
    size_t rows_ = 0;
  };

  /// The site must outlive it.
  RowBuffer(const Site &site, std::vector<Type> types, Placement placement = MemoryFirst);

  /// The rows take the place that their block has in the input. It waits for no other block.
  void append(const Task &task, const Batch &rows);
  void seal();

  const std::vector<Type> &types() const { return types_; }
  size_t size() const { return chunks_.empty() ? 0 : chunks_.back().rows.end; }
  bool hasSpilled() const { return file_.size() > 0; }
  const std::vector<Chunk> &chunks() const { return chunks_; }
  IndexRange allChunks() const { return {0, chunks_.size()}; }
  IndexRange chunksOfOrder(int64_t order) const;
  size_t chunkOfRow(size_t row) const;
  /// Divides the chunks into runs of about `bytes`, in which each row counts for `bytesPerRow` more than its size.
  std::vector<IndexRange> divide(size_t bytes, size_t bytesPerRow = sizeof(Value)) const;

  /// The room that `fetch` needs for the chunks.
  size_t spilledBytes(IndexRange chunks) const;
  /// A chunk's bytes. If they are in the file, they are read into `room`, which moves past them.
  const char *fetch(size_t chunk, char *&room) const;

private:
  void store(int64_t order, size_t rows, Text bytes);

  std::vector<Type> types_;
  Placement placement_;
  MemoryBudget &budget_;
  std::mutex mutex_;
  Arena memory_;
  SpillFile file_;
  std::vector<Chunk> chunks_;
};

/// The rows of some chunks, as Values.
class RowPage {
public:
  void load(const RowBuffer &buffer, IndexRange chunks);

  /// Which of the buffer's rows these are.
  IndexRange rows() const { return rows_; }
  size_t size() const { return rows_.size(); }
  /// Counted from the start of the page.
  Value *operator[](size_t row) { return values_.data() + row * stride_; }

private:
  IndexRange rows_;
  size_t stride_ = 0;
  std::vector<Value> values_;
  std::vector<char> bytes_;
};

/// Reads rows by their index, quickly if each is near the last.
class RowCursor {
public:
  explicit RowCursor(const RowBuffer &buffer) : buffer_(&buffer) {}

  /// The row lasts until the next call.
  const Value *operator[](size_t row) {
    if (!current_.rows().contains(row)) [[unlikely]]
      turnTo(row);
    return current_[row - current_.rows().begin];
  }
  /// The rows from the last one read up to this one lie end to end.
  size_t endOfChunk() const { return current_.rows().end; }
  /// A view in a row, which lasts as long as the task's output rows.
  Value keep(const Task &task, size_t row, size_t column) {
    const Value view = (*this)[row][column];
    return buffer_->hasSpilled() && !view.isNull() ? task.text().copy(view.text()) : view;
  }

private:
  void turnTo(size_t row);

  const RowBuffer *buffer_;
  /// The second is for going to and fro across the end of a chunk.
  RowPage current_, previous_;
};

} // namespace ktrc::rt
