#pragma once

#include "runtime/aggregate/groups.h"

namespace ktrc::rt::aggregate {

/// The runs of equal keys in a batch.
struct Runs {
  void find(const Batch &rows);
  size_t size() const { return starts.size() - 1; }
  IndexRange rowsOf(IndexRange runs) const { return {starts[runs.begin], starts[runs.end]}; }

  /// For each row, its run.
  std::vector<uint32_t> numbers;
  /// For each run its first row, and then the batch's size.
  std::vector<uint32_t> starts;
};

/// An operator over runs of equal keys. Only the runs at the two ends of a batch need its turn.
class RunOperator : public Operator {
public:
  explicit RunOperator(const OperatorSetup &setup);
  void consume(const Task &task, size_t, const Batch &rows) override;

protected:
  /// A run that may go on in the next batch. It is group 0.
  struct OpenRun {
    OpenRun(const Aggregates &aggregates, const Layout &input, MemoryBudget &budget)
        : group(aggregates, budget), kept(carriedTypes(input), budget) {}

    bool exists() const { return group.size() > 0; }

    std::string key;
    Groups group;
    /// For a subclass that keeps one of its rows, or all.
    KeptRows kept;
    std::optional<RowBuffer> rows;
  };

  /// In turn: adds one of the batch's runs to the open one.
  virtual void extendRun(const Task &task, OpenRun &open, const Batch &rows, const Runs &runs, uint32_t run) = 0;
  /// Out of turn: no more rows come for it. It lasts as long as the task's output.
  virtual void endRun(const Task &, OpenRun &) {}
  /// Out of turn: the runs that begin and end in the batch, with an empty group for each.
  virtual void takeWholeRuns(const Task &task, Groups &groups, const Batch &rows, const Runs &runs,
                             IndexRange whole) = 0;

  const Aggregates aggregates_;
  std::unique_ptr<OpenRun> open_;

private:
  struct Thread {
    Runs runs;
    std::unique_ptr<OpenRun> ended;
    std::optional<Groups> groups;
  };
  PerThread<Thread> threads_;
};

} // namespace ktrc::rt::aggregate
