// `stop`: ends the run, with success, after the block in which a row first reaches it. Its argument is the message.
// Settings: `drains`, to stop only the sources and let the rows that have been read run their course.
#include "runtime/engine/operator.h"

#include <utility>

namespace ktrc::rt {
namespace {

class Stop : public Operator {
public:
  explicit Stop(const OperatorSetup &setup) : site_(setup.site), drains_(setup.settings["drains"].flag()) {}

  bool mayStop() const override { return true; }

  void consume(const Task &task, size_t, const Batch &rows) override {
    task.awaitTurn();
    if (std::exchange(stopped_, true))
      return;
    site_.warn(rows[0]->text());
    task.stopRun(drains_);
  }

private:
  const Site &site_;
  const bool drains_;
  bool stopped_ = false;
};

} // namespace
KTRC_OPERATOR(stop, Stop)
} // namespace ktrc::rt
