#include "runtime/aggregate/runs.h"

namespace ktrc::rt::aggregate {

void Runs::find(const Batch &rows) {
  const size_t count = rows.size();
  numbers.resize(count);
  starts.resize(count + 1);
  Text previous = rows[0][0].text();
  KeyHead previousHead(previous);
  uint32_t run = 0;
  for (uint32_t row = 0; row < count; ++row) {
    const Text key = rows[row][0].text();
    const KeyHead head(key);
    starts[run + 1] = row;
    run += key.size() <= KeyHead::size ? head != previousHead : key != previous;
    numbers[row] = run;
    previous = key, previousHead = head;
  }
  starts[run + 1] = count;
  starts.resize(run + 2);
}

RunOperator::RunOperator(const OperatorSetup &setup) : aggregates_(setup), threads_(setup.site) {
  MemoryBudget &budget = setup.site.context().memory;
  open_ = std::make_unique<OpenRun>(aggregates_, *setup.inputs[0], budget);
  for (size_t thread = 0; thread < threads_.size(); ++thread) {
    threads_[thread].ended = std::make_unique<OpenRun>(aggregates_, *setup.inputs[0], budget);
    threads_[thread].groups.emplace(aggregates_, budget);
  }
}

void RunOperator::consume(const Task &task, size_t, const Batch &rows) {
  auto &[runs, ended, groups] = threads_[task];
  runs.find(rows);
  task.awaitTurn();
  const bool continues = open_->exists() && open_->key == rows[0][0].text();
  if (continues)
    extendRun(task, *open_, rows, runs, 0);
  if (continues && runs.size() == 1)
    return;
  std::swap(open_, ended);
  open_->key = rows[rows.size() - 1][0].text();
  open_->group.reset(1);
  open_->kept.clear();
  open_->rows.reset();
  extendRun(task, *open_, rows, runs, runs.size() - 1);
  task.endTurn();

  if (ended->exists())
    endRun(task, *ended);
  const IndexRange whole{continues, runs.size() - 1};
  groups->reset(whole.size());
  takeWholeRuns(task, *groups, rows, runs, whole);
}

namespace {

/// `aggregate_runs`: a row for each run, with the fields of its first row, or with `last` those of its last. With
/// `always` it gives a row even without input.
class AggregateRuns : public RunOperator {
public:
  explicit AggregateRuns(const OperatorSetup &setup)
      : RunOperator(setup), last_(setup.settings["last"].flag()), always_(setup.settings["always"].flag()) {}

  bool claim(const Task &) override { return !std::exchange(claimed_, true) && (open_->exists() || always_); }

  void produce(const Task &task) override {
    open_->group.extend(1);
    endRun(task, *open_);
  }

private:
  size_t chosenRow(const Runs &runs, size_t run) const { return last_ ? runs.starts[run + 1] - 1 : runs.starts[run]; }

  void extendRun(const Task &, OpenRun &open, const Batch &rows, const Runs &runs, uint32_t run) override {
    open.group.add(rows, runs.rowsOf({run, run + 1}), runs.numbers.data(), run);
    if (!last_ && open.kept.size() > 0)
      return;
    open.kept.clear();
    open.kept.add(carriedFields(rows, chosenRow(runs, run)));
  }

  void endRun(const Task &task, OpenRun &run) override {
    Batch &out = task.output();
    Value *row = out.reserveRow();
    run.group.finish({0, 1}, {row, out.stride, task.text()});
    row[out.stride - 1] = run.kept.size() > 0 ? handleOf(run.kept[0]) : Value();
    out.commitRow();
  }

  void takeWholeRuns(const Task &task, Groups &groups, const Batch &rows, const Runs &runs, IndexRange whole) override {
    groups.add(rows, runs.rowsOf(whole), runs.numbers.data(), whole.begin);
    Batch &out = task.output();
    Value *made = reserveRows(out, whole.size());
    groups.finish({0, whole.size()}, {made, out.stride, task.text()});
    for (size_t i = 0; i < whole.size(); ++i)
      made[(i + 1) * out.stride - 1] = rows.carried(chosenRow(runs, whole.begin + i));
    out.count += whole.size();
  }

  const bool last_, always_;
  bool claimed_ = false;
};

} // namespace
KTRC_OPERATOR(aggregate_runs, AggregateRuns)
} // namespace ktrc::rt::aggregate
