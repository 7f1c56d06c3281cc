#include "runtime/aggregate/groups.h"

namespace ktrc::rt::aggregate {

Aggregates::Aggregates(const OperatorSetup &setup) {
  const std::vector<Settings> &list = setup.settings["aggregates"].items();
  for (size_t column = 0; column < list.size(); ++column)
    if (setup.outputs[0]->wanted[column]) {
      entries.push_back({makeAccumulator(list[column], setup, stateSize), column});
      stateSize += entries.back().accumulator->stateSize();
    }
}

void Groups::extend(size_t count) {
  size_ = count;
  if (count * aggregates_.stateSize > states_.size())
    states_.grow(budget_, std::bit_ceil(count) * aggregates_.stateSize);
}

void Groups::reset(size_t count) {
  std::fill_n(states_.data(), size_ * aggregates_.stateSize, 0);
  heap_.emplace(budget_);
  extend(count);
}

/// A tile's rows and states stay in the nearest cache while each aggregate passes over them.
template <class Visit>
void Groups::forEachTile(const Batch &rows, IndexRange range, const uint32_t *numbers, uint32_t first, Visit visit) {
  constexpr size_t tileSize = 128;
  const size_t stateSize = aggregates_.stateSize, stride = rows.stride;
  char *states = states_.data();
  std::array<Member, tileSize> members;
  for (size_t begin = range.begin; begin < range.end; begin += tileSize) {
    Member *end = members.data();
    const Value *row = rows[begin];
    for (uint32_t number : std::span(numbers + begin, std::min(tileSize, range.end - begin))) {
      if (number != KeyTable::absent) [[likely]] {
        char *state = states + (number - first) * stateSize;
        __builtin_prefetch(state, /*forWriting=*/1);
        *end++ = {row, state};
      }
      row += stride;
    }
    for (const Aggregates::Entry &entry : aggregates_.entries)
      visit(entry, std::span(members.data(), end), begin);
  }
}

void Groups::add(const Batch &rows, IndexRange range, const uint32_t *numbers, uint32_t first) {
  forEachTile(rows, range, numbers, first, [&](const Aggregates::Entry &entry, std::span<Member> members, size_t) {
    entry.accumulator->add(members, *heap_);
  });
}

void Groups::scan(const Batch &rows, IndexRange range, const uint32_t *numbers, uint32_t first, Results results) {
  forEachTile(rows, range, numbers, first, [&](const Aggregates::Entry &entry, std::span<Member> members, size_t row) {
    entry.accumulator->scan(members, *heap_,
                            {results.first + row * results.stride + entry.column, results.stride, results.text});
  });
}

void Groups::finish(IndexRange groups, Results results) const {
  // Without rows there may be no memory for results.
  if (groups.size() == 0)
    return;
  const size_t stateSize = aggregates_.stateSize;
  for (const Aggregates::Entry &entry : aggregates_.entries)
    entry.accumulator->finish(states_.data() + groups.begin * stateSize, stateSize, groups.size(),
                              {results.first + entry.column, results.stride, results.text});
}

void KeptRows::add(const Value *values) {
  const size_t rowSize = types_.size() * sizeof(Value);
  if ((size_ + 1) * rowSize > values_.size())
    values_.grow(*budget_, std::bit_ceil(size_ + 1) * rowSize);
  Value *out = values_.as<Value>().data() + size_++ * types_.size();
  // A null view may still point somewhere, and that may be read.
  for (size_t i = 0; i < types_.size(); ++i)
    out[i] = values[i].isNull() ? Value() : isView(types_[i]) ? text_.copy(values[i].text()) : values[i];
}

Value *reserveRows(Batch &batch, size_t count) {
  const size_t before = batch.size();
  for (size_t i = 0; i < count; ++i) {
    batch.reserveRow();
    batch.commitRow();
  }
  batch.count = before;
  return batch.values + before * batch.stride;
}

} // namespace ktrc::rt::aggregate
