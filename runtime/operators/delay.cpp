// `delay`: passes the rows on one at a time, each after a pause. Its argument is the length of the pause. Settings:
// `unit`, in milliseconds.
#include "runtime/engine/operator.h"

#include <thread>

namespace ktrc::rt {
namespace {

class Delay : public Operator {
public:
  explicit Delay(const OperatorSetup &setup) : unit_(setup.settings["unit"].integer()) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    task.awaitTurn();
    for (size_t row = 0; row < rows.size(); ++row) {
      std::this_thread::sleep_for(rows[row]->integer() * unit_);
      task.output().push({rows.carried(row)});
      task.flush();
    }
  }

private:
  const std::chrono::milliseconds unit_;
};

} // namespace
KTRC_OPERATOR(delay, Delay)
} // namespace ktrc::rt
