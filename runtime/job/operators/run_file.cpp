// `run_file`: the TRANS and JOB entries. Settings: those of a Callee, with `per_row`, `clears_rows`, `clears_files`,
// `arguments`, and `row_arguments` to take them from the row instead.
#include "runtime/job/callee.h"
#include "runtime/job/entry.h"
#include "runtime/job/job.h"

namespace ktrc::rt {
namespace {

class RunFile : public Entry {
public:
  using Entry::Entry;

  void run() override {
    Callee callee(settings, site, &job());
    arguments_ = settings["arguments"].isMissing() ? *invocation().arguments : settings["arguments"].texts();
    for (std::string &argument : arguments_)
      argument = site.variables().expand(argument);
    if (!settings["per_row"].flag()) {
      if (settings["clears_rows"].flag())
        result().rows.clear();
      return runOnce(callee, nullptr);
    }
    for (const RowSlice &slice : previous().rows)
      for (size_t index = slice.begin; index < slice.end && result().errors == 0 && !job().isStopped(); ++index) {
        const RowSlice row = slice.row(index);
        result().rows.clear();
        if (settings["row_arguments"].flag())
          takeArguments(row);
        else
          result().rows.push_back(row);
        runOnce(callee, &row);
      }
  }

private:
  void takeArguments(const RowSlice &row) {
    arguments_.clear();
    for (size_t column = 0; column < row.table->shape().types.size(); ++column)
      arguments_.emplace_back(row.table->texts(row.begin)[column].textOrEmpty());
  }

  void runOnce(Callee &callee, const RowSlice *row) {
    if (settings["clears_files"].flag())
      result().files.clear();
    // The file sees the outcome of the entry before, as this one has none yet.
    result().succeeded = previous().succeeded;
    Result next = callee.run(result(), row, arguments_);
    // Unlike a transformation, a job that ends without rows leaves those before it.
    if (settings["from_job"].flag() && next.rowCount() == 0 && result().rowCount() > 0)
      next.rows.clear();
    result().succeedWith(std::move(next));
    result().errors += !result().succeeded && settings["from_job"].flag();
  }

  std::vector<std::string> arguments_;
};

} // namespace
KTRC_OPERATOR(run_file, RunFile)
} // namespace ktrc::rt
