// What the operators that aggregate share. Their one input has a key as its first argument. Their settings have a list,
// `aggregates`, with one entry for each result of their first output.
#pragma once

#include "runtime/aggregate/accumulator.h"
#include "runtime/memory/row_buffer.h"

namespace ktrc::rt::aggregate {

/// The aggregates whose results something reads.
struct Aggregates {
  explicit Aggregates(const OperatorSetup &setup);

  struct Entry {
    std::unique_ptr<Accumulator> accumulator;
    size_t column;
  };
  std::vector<Entry> entries;
  size_t stateSize = 0;
};

/// The states of groups that are numbered from 0.
class Groups {
public:
  Groups(const Aggregates &aggregates, MemoryBudget &budget)
      : aggregates_(aggregates), budget_(budget), heap_(std::in_place, budget) {}

  size_t size() const { return size_; }
  /// Adds empty groups, up to `count` in all.
  void extend(size_t count);
  /// Leaves `count` empty groups.
  void reset(size_t count);

  /// Adds some rows, each to the group `numbers[row] - first` unless its number is KeyTable::absent.
  void add(const Batch &rows, IndexRange range, const uint32_t *numbers, uint32_t first = 0);
  /// As add, with the results after each row, in the same row of `results`.
  void scan(const Batch &rows, IndexRange range, const uint32_t *numbers, uint32_t first, Results results);
  /// A row of results for each group. They last until the groups change.
  void finish(IndexRange groups, Results results) const;

private:
  template <class Visit>
  void forEachTile(const Batch &rows, IndexRange range, const uint32_t *numbers, uint32_t first, Visit visit);

  const Aggregates &aggregates_;
  MemoryBudget &budget_;
  Buffer states_;
  size_t size_ = 0;
  std::optional<Heap> heap_;
};

/// Copies of the last columns of some rows, for an input that is not stored.
class KeptRows {
public:
  KeptRows(std::span<const Type> types, MemoryBudget &budget) : types_(types), budget_(&budget), text_(budget) {}

  size_t size() const { return size_; }
  size_t bytesPerRow() const { return types_.size() * sizeof(Value) + text_.footprint() / (size_ + 1); }
  void add(const Value *values);
  void clear() { size_ = 0, text_.clear(); }
  /// Valid until the next `add`.
  const Value *operator[](size_t row) const { return values_.as<Value>().data() + row * types_.size(); }

private:
  std::span<const Type> types_;
  MemoryBudget *budget_;
  Buffer values_;
  Arena text_;
  size_t size_ = 0;
};

inline std::span<const Type> carriedTypes(const Layout &input) { return std::span(input.types).subspan(input.visible); }
inline const Value *carriedFields(const Batch &rows, size_t row) { return rows[row] + rows.layout().visible; }
/// As Batch::carried, for fields that lie elsewhere.
inline Value handleOf(const Value *fields) {
  const auto *address = reinterpret_cast<const char *>(fields);
  return Text(address, address);
}

/// Room for `count` more rows. Fill them, and then add to Batch::count.
Value *reserveRows(Batch &batch, size_t count);

} // namespace ktrc::rt::aggregate
