// `barrier`: passes on the rows of its last input. As inputs arrive in order, the others have ended by then.
#include "runtime/engine/operator.h"

namespace ktrc::rt {
namespace {

class Barrier : public Operator {
public:
  explicit Barrier(const OperatorSetup &setup) : passed_(setup.inputs.size() - 1) {}

  void consume(const Task &task, size_t input, const Batch &rows) override {
    if (input == passed_)
      for (size_t row = 0; row < rows.size(); ++row)
        task.output().push({rows.carried(row)});
  }

private:
  size_t passed_;
};

} // namespace
KTRC_OPERATOR(barrier, Barrier)
} // namespace ktrc::rt
