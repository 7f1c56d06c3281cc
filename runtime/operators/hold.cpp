// `hold`: keeps every row of its input, and gives them back in order when the input has ended. The scheduler puts one
// where rows would reach an operator's later input before its earlier inputs have ended.
#include "runtime/engine/operator.h"

#include <deque>

namespace ktrc::rt {
namespace {

class Hold : public Operator {
public:
  explicit Hold(const OperatorSetup &setup) : types_(setup.inputs[0]->types), claimed_(setup.site) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    Block block{std::vector<Value>(rows[0], rows[rows.size()]), rows.size()};
    for (size_t i = 0; i < block.values.size(); ++i)
      if (Value &value = block.values[i]; isView(types_[i % types_.size()]) && !value.isNull())
        value = block.text.copy(value.text());
    task.awaitTurn();
    blocks_.push_back(std::move(block));
  }

  bool claim(const Task &task) override {
    if (blocks_.empty())
      return false;
    claimed_[task] = std::move(blocks_.front());
    blocks_.pop_front();
    return true;
  }

  void produce(const Task &task) override {
    task.output().values = claimed_[task].values.data();
    task.output().count = claimed_[task].rows;
  }

private:
  struct Block {
    std::vector<Value> values;
    size_t rows = 0;
    TextBuilder text;
  };

  const std::vector<Type> &types_;
  std::deque<Block> blocks_;
  PerThread<Block> claimed_;
};

} // namespace
KTRC_OPERATOR(hold, Hold)
} // namespace ktrc::rt
