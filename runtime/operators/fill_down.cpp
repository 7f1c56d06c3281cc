// `fill_down`: gives its arguments back, with the latest value of each in place of a null. It carries its input.
#include "runtime/engine/operator.h"

namespace ktrc::rt {
namespace {

class FillDown final : public Operator {
public:
  explicit FillDown(const OperatorSetup &setup)
      : layout_(*setup.inputs[0]), latest_(layout_.visible), bytes_(layout_.visible) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    task.awaitTurn();
    // The next block may replace the kept bytes before these rows are used.
    for (size_t i = 0; i < latest_.size(); ++i)
      if (hasBytes(i))
        latest_[i] = task.text().copy(bytes_[i]);
    Batch &out = task.output();
    for (size_t row = 0; row < rows.size(); ++row) {
      Value *values = out.reserveRow();
      for (size_t i = 0; i < latest_.size(); ++i)
        values[i] = latest_[i] = rows[row][i].isNull() ? latest_[i] : rows[row][i];
      values[latest_.size()] = rows.carried(row);
      out.commitRow();
    }
    for (size_t i = 0; i < latest_.size(); ++i)
      if (hasBytes(i))
        bytes_[i] = latest_[i].text();
    task.endTurn();
  }

private:
  bool hasBytes(size_t i) const { return isView(layout_.types[i]) && !latest_[i].isNull(); }

  const Layout &layout_;
  std::vector<Value> latest_;
  std::vector<std::string> bytes_;
};

} // namespace
KTRC_OPERATOR(fill_down, FillDown)
} // namespace ktrc::rt
