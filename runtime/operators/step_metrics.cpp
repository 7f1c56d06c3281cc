// `step_metrics`: when its one input row comes, a row for each of `steps`, a list of {name, type, path, copy}. Results:
// the name and type; the lines input, output, read, updated, written and rejected; and the milliseconds run so far.
#include "runtime/engine/run.h"
#include "runtime/job/invocation.h"

#include <chrono>

namespace ktrc::rt {
namespace {

class StepMetrics : public Operator {
public:
  explicit StepMetrics(const OperatorSetup &setup) : steps_(setup.settings["steps"].items()), site_(setup.site) {}

  void consume(const Task &task, size_t, const Batch &) override {
    const int64_t elapsed = (std::chrono::steady_clock::now() - start_) / std::chrono::milliseconds(1);
    for (const Settings &step : steps_) {
      LineCounts lines;
      for (const Site &site : site_.context().invocation.run->sites())
        if (site.path() == step["path"].text() && site.copy() == step["copy"].integer())
          lines += site.lines();
      task.output().push({Text(step["name"].text()), Text(step["type"].text()), lines.input, lines.output, lines.read,
                          lines.updated, lines.written, lines.rejected, elapsed});
      site_.count(&LineCounts::read, 1);
    }
  }

private:
  const std::vector<Settings> &steps_;
  const Site &site_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

} // namespace
KTRC_OPERATOR(step_metrics, StepMetrics)
} // namespace ktrc::rt
