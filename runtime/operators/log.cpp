// `log`: writes its rendered input to standard output, with the step's name before each line. Settings: `errors`, for
// standard error instead.
#include "runtime/base/files.h"
#include "runtime/engine/operator.h"

#include <unistd.h>

namespace ktrc::rt {
namespace {

class Log : public Operator {
public:
  explicit Log(const OperatorSetup &setup)
      : prefix_(cat(setup.site.step(), ".", setup.site.copy(), " - ")), errors_(setup.settings["errors"].flag()) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    TextBuilder &lines = task.text();
    for (Text rest = rows.rendered.current(); !rest.empty();) {
      const size_t length = std::min(rest.find('\n'), rest.size() - 1) + 1;
      lines.append(prefix_);
      lines.append(rest.substr(0, length));
      rest.remove_prefix(length);
    }
    task.awaitTurn();
    writeAll(errors_ ? STDERR_FILENO : STDOUT_FILENO, lines.current(), errors_ ? "/dev/stderr" : "/dev/stdout");
  }

private:
  const std::string prefix_;
  const bool errors_;
};

} // namespace
KTRC_OPERATOR(log, Log)
} // namespace ktrc::rt
