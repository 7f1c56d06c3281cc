// `mark_last`: passes the rows on, with a Boolean result that is true for the last. Settings: `if_empty`, to make a row
// of nulls if there is no other; its result is null too.
#include "runtime/engine/operator.h"
#include "runtime/memory/row_codec.h"

#include <utility>

namespace ktrc::rt {
namespace {

class MarkLast : public SingleBlockOperator {
public:
  explicit MarkLast(const OperatorSetup &setup)
      : types_(setup.inputs[0]->types), ifEmpty_(setup.settings["if_empty"].flag()), released_(setup.site) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    TextBuilder &bytes = released_[task].bytes;
    bytes.clear();
    encodeRow(bytes, types_, rows[rows.size() - 1]);
    task.awaitTurn();
    std::swap(bytes, held_);
    const bool hadRow = std::exchange(holdsRow_, true);
    task.endTurn();
    if (hadRow)
      release(task, false);
    Batch &out = task.output();
    for (size_t row = 0; row + 1 < rows.size(); ++row)
      out.push({false, rows.carried(row)});
  }

  void produce(const Task &task) override {
    std::swap(released_[task].bytes, held_);
    if (holdsRow_)
      release(task, true);
    else if (ifEmpty_)
      task.output().push({Value(), Value()});
  }

private:
  struct Row {
    TextBuilder bytes;
    std::vector<Value> values;
  };

  void release(const Task &task, bool isLast) {
    Row &row = released_[task];
    row.values.resize(types_.size() + 1);
    decodeRow(row.bytes.current().data(), types_, row.values.data());
    task.output().push({isLast, Batch::handleOf(row.values.data())});
  }

  const std::vector<Type> &types_;
  const bool ifEmpty_;
  /// The latest row, until it is known whether another follows.
  TextBuilder held_;
  bool holdsRow_ = false;
  PerThread<Row> released_;
};

} // namespace
KTRC_OPERATOR(mark_last, MarkLast)
} // namespace ktrc::rt
