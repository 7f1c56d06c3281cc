// The walk of a merge join through its stored inputs, in step with the rows of the last input. Each thread has its own.
#pragma once

#include "runtime/join/keyed_rows.h"

#include <deque>

namespace ktrc::rt {

/// What the threads of one merge join share.
struct MergeInputs {
  const Settings &settings;
  std::deque<KeyedRows> stored;
};

/// Where the walk stands between two batches of the last input.
struct MergePosition {
  /// The key of the last row, and how many rows in succession have had it. None at the start.
  std::string key;
  size_t run = 0;
  /// The rows of each stored input that have the key; all before them are done with.
  std::vector<IndexRange> groups;
  /// Set once an input is found out of order. From then on the groups cannot be found from the key, and each must be
  /// checked to be all the rows with its key.
  std::optional<size_t> unsortedInput;
};

class Merger {
public:
  explicit Merger(const MergeInputs &inputs);

  /// Sets the position's groups from its key.
  void seek();
  /// Makes the output up to and including the batch's last row. Only for unsorted input does it leave the position
  /// there.
  void join(const Task &task, const Batch &rows);
  /// Makes the output that follows the last row, from at most `mostRows` rows of each stored input after its group.
  void finish(const Task &task, size_t mostRows);

  MergePosition position;

private:
  struct Side {
    const KeyedRows &input;
    RowCursor rows;
    bool required;
    /// The end of the rows that may be used, and the one that is being combined.
    size_t limit = 0, current = 0;
  };

  void moveTo(const Task &task, const Text *key);
  void startKey(const Task &task, Text key);
  size_t joinUniqueKeys(const Task &task, const Batch &rows, size_t row);
  void emitUnpaired(const Task &task);
  bool findLowestKey(const Text *limit);
  void takeGroups(Text key);
  void requireWholeGroups(Text key) const;
  void emitPair(const Task &task, Text key, Value last);
  void emitProduct(const Task &task, Value last);
  void emit(const Task &task, Value last);

  const Settings &settings_;
  const bool pairs_, lastRequired_;
  std::vector<Side> sides_;
  Batch *output_ = nullptr;
  std::string lowestKey_;
};

} // namespace ktrc::rt
