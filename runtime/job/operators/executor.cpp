// `executor`: runs a transformation or a job for each group of rows. Settings: those of a Callee; `columns` and
// `results`, the shapes of the rows given and taken; `group_size` and `group_time`; and `is_job`.
// Its arguments are the group's key, then those of RowTable::append. Its outputs are the result rows, the outcome of
// each run, and the result files.
#include "runtime/base/files.h"
#include "runtime/job/callee.h"
#include "runtime/job/invocation.h"
#include "runtime/job/row_reader.h"

namespace ktrc::rt {
namespace {

class Executor : public SingleBlockOperator {
public:
  explicit Executor(const OperatorSetup &setup)
      : settings_(setup.settings), invocation_(setup.site.context().invocation), isJob_(settings_["is_job"].flag()),
        // To a job that an executor runs, the jobs around the executor are no parents.
        callee_(settings_, setup.site, isJob_ ? nullptr : invocation_.job),
        groupSize_(number(setup.site, "group_size")), groupTime_(number(setup.site, "group_time")),
        shape_(std::make_shared<RowShape>(settings_["columns"])), group_(std::make_shared<RowTable>(shape_)) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    task.awaitTurn();
    for (size_t row = 0; row < rows.size(); ++row) {
      if (groupSize_ < 0 && endsGroup(rows[row][0]))
        runGroup(task);
      group_->append(rows[row] + 1);
      if (static_cast<int64_t>(group_->size()) == groupSize_)
        runGroup(task);
    }
  }

  void produce(const Task &task) override { runGroup(task); }

private:
  using Clock = std::chrono::steady_clock;

  int64_t number(const Site &site, std::string_view key) const {
    return toInteger(site.variables().expand(settings_[key].text())).value_or(-1);
  }
  int64_t elapsed() const {
    return std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start_).count();
  }

  bool endsGroup(Value key) {
    if (key.isNull())
      return groupTime_ > 0 && elapsed() >= groupTime_;
    const bool changes = key.text() != key_;
    key_ = key.text();
    return changes;
  }

  void runGroup(const Task &task) {
    if (group_->size() == 0)
      return;
    start_ = Clock::now();
    {
      const RowSlice rows{group_}, parameters = rows.row(isJob_ ? 0 : rows.end - 1);
      emit(task, callee_.run({.rows = {rows}}, &parameters, *invocation_.arguments));
    }
    group_->clear();
  }

  void emit(const Task &task, const Result &result) const {
    const LineCounts &lines = result.lines;
    const int64_t time = elapsed();
    if (!settings_["results"].isMissing())
      for (const RowSlice &rows : result.rows)
        emitResultRows(task, rows, settings_["results"], isJob_);
    task.output(1).push({time, result.succeeded, result.errors, lines.read, lines.written, lines.input, lines.output,
                         lines.rejected, lines.updated, lines.deleted, result.filesRetrieved, result.exitStatus,
                         task.text().copy(result.logText)});
    for (const auto &[path, file] : result.files)
      task.output(2).push({task.text().copy(fileUrl(path))});
    if (task.output(1).isFull() || task.output(2).isFull())
      task.flush();
  }

  const Settings &settings_;
  Invocation &invocation_;
  const bool isJob_;
  Callee callee_;
  const int64_t groupSize_, groupTime_;
  std::shared_ptr<const RowShape> shape_;
  std::shared_ptr<RowTable> group_;
  std::string key_;
  Clock::time_point start_ = Clock::now();
};

} // namespace
KTRC_OPERATOR(executor, Executor)
} // namespace ktrc::rt
