// The aggregate functions. Each has a state of fixed size for every group, which starts as zeros.
#pragma once

#include "runtime/aggregate/key_table.h"
#include "runtime/engine/operator.h"

namespace ktrc::rt::aggregate {

/// What the states of some groups have beyond their fixed size.
struct Heap {
  explicit Heap(MemoryBudget &budget) : budget(budget), bytes(budget) {}

  MemoryBudget &budget;
  Arena bytes;
  /// The members of all sets of distinct values, each after the number of its set.
  std::optional<KeyTable> members;
  int64_t sets = 0;
  TextBuilder scratch;
};

/// A row, and the states of its group.
struct Member {
  const Value *row;
  char *states;
};

/// Where results go: one column of some rows. They may point into `text` or into the Heap.
struct Results {
  Value *first;
  size_t stride;
  TextBuilder &text;
};

class Accumulator {
public:
  virtual ~Accumulator() = default;

  virtual size_t stateSize() const = 0;
  virtual void add(std::span<const Member> members, Heap &heap) const = 0;
  /// As add, with the result after each row.
  virtual void scan(std::span<const Member> members, Heap &heap, Results results) const = 0;
  /// The results of `count` groups whose states lie `stride` bytes apart.
  virtual void finish(char *states, size_t stride, size_t count, Results results) const = 0;
};

/// Settings: `function`; `arguments`, the positions of its one or two among the input's columns; `field`, for messages;
/// and what accumulators.cpp lists for each function. Its state lies at `offset` among those of a group.
std::unique_ptr<Accumulator> makeAccumulator(const Settings &settings, const OperatorSetup &setup, size_t offset);

} // namespace ktrc::rt::aggregate
