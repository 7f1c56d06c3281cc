// Operators that give every row, with values from the run of equal keys that it is in.
#include "runtime/aggregate/runs.h"

namespace ktrc::rt::aggregate {
namespace {

/// `window_so_far`: the aggregates of the run up to and including the row. Their results must not be views of states.
class WindowSoFar : public RunOperator {
public:
  using RunOperator::RunOperator;

  void consume(const Task &task, size_t input, const Batch &rows) override {
    Batch &out = task.output();
    Value *made = reserveRows(out, rows.size());
    for (size_t row = 0; row < rows.size(); ++row)
      made[(row + 1) * out.stride - 1] = rows.carried(row);
    RunOperator::consume(task, input, rows);
    out.count += rows.size();
  }

private:
  void extendRun(const Task &task, OpenRun &open, const Batch &rows, const Runs &runs, uint32_t run) override {
    takeWholeRuns(task, open.group, rows, runs, {run, run + 1});
  }

  void takeWholeRuns(const Task &task, Groups &groups, const Batch &rows, const Runs &runs, IndexRange whole) override {
    Batch &out = task.output();
    groups.scan(rows, runs.rowsOf(whole), runs.numbers.data(), whole.begin, {out.values, out.stride, task.text()});
  }
};

/// `window`: the aggregates of the whole run. Its rows wait for its end, on disk if need be.
class Window : public RunOperator {
public:
  explicit Window(const OperatorSetup &setup)
      : RunOperator(setup), site_(setup.site), width_(setup.outputs[0]->visible), threads_(setup.site) {}

  void endInput(size_t) override {
    if (open_->exists())
      blocks_ = seal(*open_, lastTotals_);
  }

  bool claim(const Task &task) override {
    threads_[task].claimed = nextBlock_;
    return nextBlock_++ < blocks_.size();
  }

  void produce(const Task &task) override { replay(task, *open_, blocks_[threads_[task].claimed], lastTotals_); }
  void close() override { open_.reset(); }

private:
  struct Totals {
    std::vector<Value> values;
    TextBuilder text;
  };
  struct Thread {
    Totals totals;
    RowPage page;
    size_t claimed;
  };

  void total(const Groups &groups, Totals &totals) const {
    totals.values.resize(groups.size() * width_);
    groups.finish({0, groups.size()}, {totals.values.data(), width_, totals.text});
  }

  void give(Batch &out, const Value *totals, const Value *fields) const {
    *std::copy_n(totals, width_, out.reserveRow()) = handleOf(fields);
    out.commitRow();
  }

  /// Returns the run's rows in blocks.
  std::vector<IndexRange> seal(OpenRun &run, Totals &totals) const {
    constexpr size_t blockBytes = 256 << 10;
    totals.text.clear();
    total(run.group, totals);
    run.rows->seal();
    return run.rows->divide(blockBytes);
  }

  void replay(const Task &task, const OpenRun &run, IndexRange block, const Totals &totals) {
    RowPage &page = threads_[task].page;
    page.load(*run.rows, block);
    for (size_t row = 0; row < page.size(); ++row)
      give(task.output(), totals.values.data(), page[row]);
  }

  void extendRun(const Task &, OpenRun &open, const Batch &rows, const Runs &runs, uint32_t run) override {
    const IndexRange range = runs.rowsOf({run, run + 1});
    open.group.add(rows, range, runs.numbers.data(), run);
    if (const std::span<const Type> types = carriedTypes(rows.layout()); !open.rows)
      open.rows.emplace(site_, std::vector(types.begin(), types.end()));
    RowBuffer::Writer writer(*open.rows, 0);
    for (size_t row = range.begin; row < range.end; ++row)
      writer.add(carriedFields(rows, row));
    writer.finish();
  }

  void endRun(const Task &task, OpenRun &run) override {
    Totals &totals = threads_[task].totals;
    for (IndexRange block : seal(run, totals)) {
      if (block.begin > 0)
        task.flush();
      replay(task, run, block, totals);
    }
  }

  void takeWholeRuns(const Task &task, Groups &groups, const Batch &rows, const Runs &runs, IndexRange whole) override {
    const IndexRange range = runs.rowsOf(whole);
    Totals &totals = threads_[task].totals;
    groups.add(rows, range, runs.numbers.data(), whole.begin);
    total(groups, totals);
    for (size_t row = range.begin; row < range.end; ++row)
      give(task.output(), totals.values.data() + (runs.numbers[row] - whole.begin) * width_, carriedFields(rows, row));
  }

  const Site &site_;
  const size_t width_;
  PerThread<Thread> threads_;
  Totals lastTotals_;
  std::vector<IndexRange> blocks_;
  size_t nextBlock_ = 0;
};

/// `neighbours`: an argument of another row of the run, or null if the run does not reach so far. Settings: `results`,
/// a list of {argument, offset}, where a negative offset looks back.
class Neighbours : public SingleBlockOperator {
public:
  explicit Neighbours(const OperatorSetup &setup)
      : visible_(setup.inputs[0]->visible), held_(setup.inputs[0]->types, setup.site.context().memory),
        threads_(setup.site) {
    for (const Settings &result : setup.settings["results"].items()) {
      results_.push_back({static_cast<size_t>(result["argument"].integer()), result["offset"].integer()});
      ahead_ = std::max(ahead_, results_.back().offset);
      behind_ = std::max(behind_, -results_.back().offset);
    }
    for (size_t thread = 0; thread < threads_.size(); ++thread)
      threads_[thread].earlier.emplace(setup.inputs[0]->types, setup.site.context().memory);
  }

  void consume(const Task &task, size_t, const Batch &batch) override {
    task.awaitTurn();
    const std::vector<const Value *> &rows = joinHeld(task, &batch);
    const int64_t begin = givenOfHeld_, end = std::max(begin, std::ssize(rows) - ahead_);
    givenOfHeld_ = std::min(end, behind_);
    std::for_each(rows.begin() + end - givenOfHeld_, rows.end(), [&](const Value *row) { held_.add(row); });
    task.endTurn();
    give(task, begin, end);
  }

  void produce(const Task &task) override { give(task, givenOfHeld_, std::ssize(joinHeld(task, nullptr))); }

private:
  struct Result {
    size_t argument;
    int64_t offset;
  };
  struct Thread {
    std::optional<KeptRows> earlier;
    std::vector<const Value *> rows;
    std::vector<size_t> runs;
  };

  /// Takes the held rows over, and lists them before the batch's.
  const std::vector<const Value *> &joinHeld(const Task &task, const Batch *batch) {
    auto &[earlier, rows, runs] = threads_[task];
    std::swap(*earlier, held_);
    held_.clear();
    rows.clear();
    for (size_t row = 0; row < earlier->size(); ++row)
      rows.push_back((*earlier)[row]);
    for (size_t row = 0; batch && row < batch->size(); ++row)
      rows.push_back((*batch)[row]);
    return rows;
  }

  void give(const Task &task, int64_t begin, int64_t end) {
    auto &[earlier, rows, runs] = threads_[task];
    runs.resize(rows.size());
    for (size_t row = 1; row < rows.size(); ++row)
      runs[row] = runs[row - 1] + (rows[row][0].text() != rows[row - 1][0].text());
    Batch &out = task.output();
    for (int64_t row = begin; row < end; ++row) {
      Value *made = out.reserveRow();
      for (const Result &result : results_) {
        const size_t other = row + result.offset;
        *made++ = other < rows.size() && runs[other] == runs[row] ? rows[other][result.argument] : Value();
      }
      *made = handleOf(rows[row] + visible_);
      out.commitRow();
    }
  }

  const size_t visible_;
  std::vector<Result> results_;
  int64_t ahead_ = 0, behind_ = 0;
  /// The last rows so far: those that later ones look back at, and then those that wait for later ones.
  KeptRows held_;
  int64_t givenOfHeld_ = 0;
  PerThread<Thread> threads_;
};

} // namespace
KTRC_OPERATOR(window_so_far, WindowSoFar)
KTRC_OPERATOR(window, Window)
KTRC_OPERATOR(neighbours, Neighbours)
} // namespace ktrc::rt::aggregate
