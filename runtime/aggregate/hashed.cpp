// Operators on a hash table of keys. They never spill. Once the table has had its share of the budget, they pass the
// rows that it cannot decide to their second output, and the compiler has put a sort there.
#include "runtime/aggregate/groups.h"

namespace ktrc::rt::aggregate {
namespace {

/// `aggregate`: a row for each key, in the order of their first rows, with the fields of that row. With `always` it
/// gives a row even without input. The second output has the arguments and fields of the rows that it passes on.
class HashAggregate : public Operator {
public:
  explicit HashAggregate(const OperatorSetup &setup)
      : aggregates_(setup), always_(setup.settings["always"].flag()), threads_(setup.site),
        table_(std::in_place, aggregates_, *setup.inputs[0], setup.site.context().memory) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    KeyTable::Found &found = threads_[task].found;
    table_->keys.find(rows, found);
    task.awaitTurn();
    always_ = false;
    table_->keys.addMissing(rows, found, aggregates_.stateSize + table_->firstRows.bytesPerRow());
    table_->groups.extend(table_->keys.size());
    for (size_t row = 0; table_->firstRows.size() < table_->groups.size(); ++row)
      if (found.numbers[row] == table_->firstRows.size())
        table_->firstRows.add(carriedFields(rows, row));
    table_->groups.add(rows, {0, rows.size()}, found.numbers.data());
    task.endTurn();

    Batch &passed = task.output(1);
    for (size_t row = 0; passed.size() < found.missing; ++row)
      if (found.numbers[row] == KeyTable::absent) {
        *std::copy_n(rows[row], rows.layout().visible, passed.reserveRow()) = rows.carried(row);
        passed.commitRow();
      }
  }

  void endInput(size_t) override {
    if (always_)
      table_->groups.extend(1);
  }

  bool claim(const Task &task) override {
    constexpr size_t groupsPerBlock = 4096;
    claimed_ = {claimed_.end, std::min(claimed_.end + groupsPerBlock, table_->groups.size())};
    threads_[task].claimed = claimed_;
    return claimed_.size() > 0;
  }

  void produce(const Task &task) override {
    const IndexRange groups = threads_[task].claimed;
    Batch &out = task.output();
    Value *rows = reserveRows(out, groups.size());
    table_->groups.finish(groups, {rows, out.stride, task.text()});
    for (size_t i = 0; i < groups.size(); ++i)
      rows[(i + 1) * out.stride - 1] = always_ ? Value() : handleOf(table_->firstRows[groups.begin + i]);
    out.count += groups.size();
  }

  void close() override { table_.reset(); }

private:
  struct Table {
    Table(const Aggregates &aggregates, const Layout &input, MemoryBudget &budget)
        : keys(budget), groups(aggregates, budget), firstRows(carriedTypes(input), budget) {}

    KeyTable keys;
    Groups groups;
    KeptRows firstRows;
  };
  struct Thread {
    KeyTable::Found found;
    IndexRange claimed;
  };

  const Aggregates aggregates_;
  bool always_;
  PerThread<Thread> threads_;
  std::optional<Table> table_;
  IndexRange claimed_;
};

/// `find_repeats`: gives each row with a Boolean, whether an earlier row had its key. From the first row for which that
/// is not known, all go to the second output, where the Boolean is true only if it is known to be.
class FindRepeats : public Operator {
public:
  explicit FindRepeats(const OperatorSetup &setup)
      : keys_(std::in_place, setup.site.context().memory), found_(setup.site) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    KeyTable::Found &found = found_[task];
    keys_->find(rows, found);
    task.awaitTurn();
    size_t seen = keys_->size();
    keys_->addMissing(rows, found, 0);
    passesOn_ |= found.missing > 0;
    Batch &out = task.output(passesOn_);
    task.endTurn();
    for (size_t row = 0; row < rows.size(); ++row) {
      out.push({found.numbers[row] < seen, rows.carried(row)});
      seen += found.numbers[row] == seen;
    }
  }

  void close() override { keys_.reset(); }

private:
  std::optional<KeyTable> keys_;
  PerThread<KeyTable::Found> found_;
  bool passesOn_ = false;
};

} // namespace
KTRC_OPERATOR(aggregate, HashAggregate)
KTRC_OPERATOR(find_repeats, FindRepeats)
} // namespace ktrc::rt::aggregate
