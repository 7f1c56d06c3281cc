// `log`: writes its rendered input to the run's log. Settings: `level`, by its name.
#include "runtime/engine/log.h"

#include "runtime/engine/operator.h"

namespace ktrc::rt {
namespace {

class WriteLog : public Operator {
public:
  explicit WriteLog(const OperatorSetup &setup)
      : site_(setup.site), level_(parseLogLevel(setup.settings["level"].text())) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    task.awaitTurn();
    log(site_, level_, rows.rendered.current());
  }

private:
  const Site &site_;
  const LogLevel level_;
};

} // namespace
KTRC_OPERATOR(log, WriteLog)
} // namespace ktrc::rt
