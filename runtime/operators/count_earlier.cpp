// `count_earlier`: passes on the rows of its last input. Its result is the number of rows of all the other inputs.
#include "runtime/engine/operator.h"

#include <atomic>

namespace ktrc::rt {
namespace {

class CountEarlier : public Operator {
public:
  explicit CountEarlier(const OperatorSetup &setup) : passed_(setup.inputs.size() - 1) {}

  void consume(const Task &task, size_t input, const Batch &rows) override {
    if (input != passed_)
      count_ += static_cast<int64_t>(rows.size());
    else
      for (size_t row = 0; row < rows.size(); ++row)
        task.output().push({count_.load(std::memory_order_relaxed), rows.carried(row)});
  }

private:
  size_t passed_;
  std::atomic<int64_t> count_ = 0;
};

} // namespace
KTRC_OPERATOR(count_earlier, CountEarlier)
} // namespace ktrc::rt
