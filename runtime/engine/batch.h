#pragma once

#include "runtime/engine/cells.h"
#include "runtime/value/text_builder.h"

#include <cassert>
#include <initializer_list>
#include <vector>

namespace ktrc::rt {

/// The shape of the rows at one input or output of an operator.
struct Layout {
  /// Every column. An input has its arguments, then what it carries; an output has its results, then one handle for
  /// each input that it carries from.
  std::vector<Type> types;
  /// The number of arguments or results.
  size_t visible = 0;
  /// For an output, whether anything reads each result. One that is not wanted need not be set.
  std::vector<bool> wanted;
  /// For an input, whether the carried fields are one record of bytes that may be stored.
  bool packed = false;
};

/// Rows on their way from one node to the next. Their strings are views, valid only while the batch is being consumed.
class Batch {
public:
  explicit Batch(const Layout &layout) : stride(layout.types.size()), layout_(&layout) {}

  const Layout &layout() const { return *layout_; }
  size_t size() const { return count; }
  const Value *operator[](size_t row) const { return values + row * stride; }

  /// The handle of a row's carried fields, to be put in an output row. When the input is packed it is a Binary, which
  /// may be copied and kept; otherwise it is valid until `consume` returns. A null handle gives null fields.
  Value carried(size_t row) const {
    const Value *fields = (*this)[row] + layout_->visible;
    return layout_->packed ? *fields : handleOf(fields);
  }
  /// The handle of carried fields that are not packed.
  static Value handleOf(const Value *fields) {
    const auto *address = reinterpret_cast<const char *>(fields);
    return Text(address, address);
  }

  /// Room for one more row, which counts once it is committed.
  Value *reserveRow() {
    if (count == capacity_) [[unlikely]]
      grow();
    return values + count * stride;
  }
  void commitRow() { ++count; }
  void push(std::initializer_list<Value> row) {
    assert(row.size() == stride);
    Value *out = reserveRow();
    for (const Value &value : row)
      *out++ = value;
    commitRow();
  }
  /// Whether an operator that makes many rows should call Task::flush.
  bool isFull() const { return count >= 4096 || count * stride >= 16384; }

  void clear();

  // A source of cells sets these directly. Its `values` hold the columns after the cells, with a stride of 0 if they
  // are the same for every row.
  Value *values = nullptr;
  size_t stride;
  size_t count = 0;
  Cells cells;
  /// For an input that renders its rows, their text from end to end.
  TextBuilder rendered;

private:
  void grow();

  const Layout *layout_;
  std::vector<Value> storage_;
  size_t capacity_ = 0;
};

} // namespace ktrc::rt
