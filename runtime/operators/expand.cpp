// `expand`: repeats each row, with a result that counts from 0 up to its one argument. It makes at least one.
#include "runtime/operators/fan_out.h"

namespace ktrc::rt {
namespace {

class Expand : public Operator {
public:
  explicit Expand(const OperatorSetup &) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    Batch &out = task.output();
    for (size_t row = 0; row < rows.size(); ++row) {
      int64_t index = 0;
      do {
        out.push({index, rows.carried(row)});
        flushIfCrowded(task, out);
      } while (index++ < rows[row]->integer());
    }
  }
};

} // namespace
KTRC_OPERATOR(expand, Expand)
} // namespace ktrc::rt
