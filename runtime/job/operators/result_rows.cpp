// `rows_to_result` and `rows_from_result`. Their setting `columns` is a RowShape.
#include "runtime/job/invocation.h"
#include "runtime/job/row_reader.h"

namespace ktrc::rt {
namespace {

/// Its arguments are those of RowTable::append.
class RowsToResult : public Operator {
public:
  explicit RowsToResult(const OperatorSetup &setup)
      : invocation_(setup.site.context().invocation),
        table_(std::make_shared<RowTable>(std::make_shared<RowShape>(setup.settings["columns"]))) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    // Nothing could read the rows of a transformation that the command line has started.
    if (invocation_.depth == 0 && !invocation_.job)
      return;
    task.awaitTurn();
    for (size_t row = 0; row < rows.size(); ++row)
      table_->append(rows[row]);
  }

  void close() override {
    // An entry's result starts with the rows before it.
    if (invocation_.result.rows == invocation_.previous->rows)
      invocation_.result.rows.clear();
    invocation_.result.rows.push_back({table_});
  }

private:
  Invocation &invocation_;
  std::shared_ptr<RowTable> table_;
};

class RowsFromResult : public Operator {
public:
  explicit RowsFromResult(const OperatorSetup &setup)
      : columns_(setup.settings["columns"]), slices_(setup.site.context().invocation.previous->rows),
        claimed_(setup.site) {}

  bool claim(const Task &task) override {
    constexpr size_t rowsPerBlock = 2048;
    for (; slice_ < slices_.size(); ++slice_, taken_ = 0)
      if (const RowSlice &slice = slices_[slice_]; slice.begin + taken_ < slice.end) {
        claimed_[task] = {slice.table, slice.begin + taken_, std::min(slice.end, slice.begin + taken_ + rowsPerBlock)};
        taken_ += rowsPerBlock;
        return true;
      }
    return false;
  }

  void produce(const Task &task) override { emitResultRows(task, *claimed_[task], columns_, false); }

private:
  const Settings &columns_;
  const std::vector<RowSlice> &slices_;
  PerThread<std::optional<RowSlice>> claimed_;
  size_t slice_ = 0, taken_ = 0;
};

} // namespace
KTRC_OPERATOR(rows_to_result, RowsToResult)
KTRC_OPERATOR(rows_from_result, RowsFromResult)
} // namespace ktrc::rt
