// `tick`: a source of rows without end. Its results are two Dates: when the row was made, and when the one before was.
// Settings: `interval`, the milliseconds between rows, as a text that may hold variables.
#include "runtime/engine/operator.h"
#include "runtime/time/calendar.h"

#include <chrono>
#include <thread>
#include <utility>

namespace ktrc::rt {
namespace {

class Tick : public Operator {
public:
  explicit Tick(const OperatorSetup &setup)
      : interval_(toInteger(setup.site.variables().expand(setup.settings["interval"].text())).value_or(0)),
        claimed_(setup.site) {}

  bool claim(const Task &task) override {
    if (!latest_.isNull())
      std::this_thread::sleep_for(interval_);
    const Value now = currentDate();
    claimed_[task] = {now, std::exchange(latest_, now)};
    return true;
  }
  void produce(const Task &task) override { task.output().push({claimed_[task].first, claimed_[task].second}); }

private:
  std::chrono::milliseconds interval_;
  Value latest_;
  PerThread<std::pair<Value, Value>> claimed_;
};

} // namespace
KTRC_OPERATOR(tick, Tick)
} // namespace ktrc::rt
