// What one thread holds of a file: some of its text, and the cells found there.
#pragma once

#include "runtime/engine/cells.h"

#include <memory>
#include <string>
#include <vector>

namespace ktrc::rt {

/// Text in a buffer that is used again and again. Places in it are offsets from `data`.
class TextBlock {
public:
  /// Bytes that may be touched after the text.
  static constexpr size_t padding = 128;

  TextBlock() { clear(); }

  char *data() const { return data_.get(); }
  size_t begin() const { return begin_; }
  size_t end() const { return end_; }
  Text slice(size_t from, size_t to) const { return {data() + from, to - from}; }
  Text text() const { return slice(begin_, end_); }
  /// The line ends between two offsets: each LF, and each CR that no LF follows.
  int64_t countLines(size_t from, size_t to) const;

  void clear();
  /// Room for `count` bytes at the end. Write them, then call `setEnd`.
  char *reserve(size_t count);
  void setEnd(size_t end) { end_ = end; }
  void dropBefore(size_t begin) { begin_ = begin; }
  void append(Text text);
  /// False if the text that was there had to move to other offsets.
  bool prepend(Text text);

  /// The offset that a cell's text has once `settle` is called. If it is no part of the block it is copied.
  size_t place(Text cell) {
    const size_t offset = reinterpret_cast<uintptr_t>(cell.data()) - reinterpret_cast<uintptr_t>(data());
    return offset <= end_ ? offset : placeCopy(cell);
  }
  void settle();

private:
  /// For the end of the block before. Whole pages, as copies to a place just past a page's start are slow on AMD.
  static constexpr size_t headroom = 16 << 10;
  struct Free {
    void operator()(char *bytes) const { std::free(bytes); }
  };

  size_t placeCopy(Text cell);

  std::unique_ptr<char, Free> data_;
  size_t capacity_ = 0, begin_ = 0, end_ = 0;
  std::string copies_;
};

/// Rows of cells in a TextBlock, with room for a few more before them.
class CellTable {
public:
  struct Row {
    int32_t *starts, *sizes;

    void set(size_t column, size_t start, size_t size) const {
      starts[column] = static_cast<int32_t>(start), sizes[column] = static_cast<int32_t>(size);
    }
    void setNull(size_t column) const { starts[column] = 0, sizes[column] = -1; }
  };

  void reset(size_t stride, size_t roomBefore = 0);
  size_t stride() const { return stride_; }
  size_t size() const { return end_ - first_; }
  void resize(size_t rows) { end_ = first_ + rows; }
  /// The offset of the row's record.
  size_t origin(size_t row) const { return origins_[first_ + row]; }

  /// Its cells are not set.
  Row addRow(size_t origin);
  /// Room for more cells, and for as many rows as they make, to be counted with `resize`.
  Row reserveCells(size_t count);
  int32_t *nextOrigin() { return origins_.get() + end_; }
  /// False if there is no room.
  bool prepend(const CellTable &rows);

  /// Valid until the table or the block changes. A position beyond the stride gives nulls.
  Cells cells(TextBlock &block, const std::vector<uint32_t> &positions);

private:
  size_t stride_ = 1, first_ = 0, end_ = 0, cellCapacity_ = 0, rowCapacity_ = 0;
  std::unique_ptr<int32_t[]> starts_, sizes_, origins_;
  std::vector<uint32_t> positions_;
};

} // namespace ktrc::rt
