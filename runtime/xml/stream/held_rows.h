#pragma once

#include "runtime/engine/batch.h"

#include <span>

namespace ktrc::rt::xml {

/// Copies of the rows that wait, from one block to a later one, for a field that comes after them in the document.
class HeldRows {
public:
  /// The first columns are the fields. Only those that are wanted are set.
  HeldRows(const Layout &layout, size_t fields);

  bool empty() const { return values_.empty(); }
  /// Moves the batch's rows here from the first that has a pending value, or all if some are here already.
  void takeFrom(Batch &batch);
  /// Replaces each field's pending values.
  void resolve(std::span<const Value> values);

  /// Adds rows that are complete to the batch until it is full. False if there is none.
  bool moveReadyTo(Batch &batch);
  /// Frees the rows that have been moved, once nothing views their strings.
  void compact();

private:
  bool isComplete(const Value *row) const;
  void append(const Value *row);

  size_t stride_;
  std::vector<size_t> fields_;
  std::vector<Value> values_;
  size_t moved_ = 0;
  TextBuilder text_;
};

} // namespace ktrc::rt::xml
