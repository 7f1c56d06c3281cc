// The operators by which entries and steps steer a job.
#include "runtime/job/entry.h"
#include "runtime/job/job.h"
#include "runtime/job/process_variables.h"

#include <utility>

namespace ktrc::rt {
namespace {

/// `abort_job`: fails with the setting `message`, and lets no other entry of the job start.
class AbortJob : public Entry {
public:
  using Entry::Entry;

  void run() override {
    job().stop();
    throw Error(expanded("message"));
  }
};

/// `verdict`: the entry fails if its argument is not true in some row. With the setting `is_error`, that is an error.
class Verdict : public Entry {
public:
  using Entry::Entry;

  void consume(const Task &, size_t, const Batch &rows) override {
    for (size_t row = 0; row < rows.size(); ++row)
      if (rows[row]->isNull() || !rows[row]->boolean())
        isMet_ = false;
  }
  void run() override {
    if (!isMet_)
      result().fail(settings["is_error"].flag());
  }

private:
  std::atomic<bool> isMet_ = true;
};

/// `assign_variables`: the Set variables entry.
class AssignVariables : public Entry {
public:
  using Entry::Entry;

  void run() override { assignVariables(settings, job(), SystemProperties::of(invocation()).get()); }
};

/// `set_variables`: the step. Its arguments are the values of `variables`, a list of {name, reach, default}.
class SetVariables : public Operator {
public:
  explicit SetVariables(const OperatorSetup &setup)
      : variables_(setup.settings["variables"].items()), site_(setup.site),
        process_(ProcessVariables::of(site_.context().invocation)) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    task.awaitTurn();
    if (!std::exchange(hadRow_, true)) {
      for (size_t index = 0; index < variables_.size(); ++index)
        set(variables_[index], std::string(rows[0][index].textOrEmpty()));
      if (rows.size() == 1)
        return;
    }
    throw Error("only one row may set variables, but a second has come");
  }

  void close() override {
    for (const Settings &variable : variables_)
      if (!hadRow_ && !variable["default"].isMissing())
        set(variable, site_.variables().expand(variable["default"].text()));
  }

private:
  void set(const Settings &variable, std::string value) const {
    if (variable["reach"].integer() == Job::wholeProcess)
      SystemProperties::of(site_.context().invocation)->set(variable["name"].text(), value);
    if (variable["reach"].integer() <= Job::everyJob) {
      const std::lock_guard lock(process_->mutex);
      process_->values[variable["name"].text()] = value;
    }
    Job::setVariable(site_.context().invocation.job, static_cast<int>(variable["reach"].integer()),
                     variable["name"].text(), std::move(value));
  }

  const std::vector<Settings> &variables_;
  const Site &site_;
  std::shared_ptr<ProcessVariables> process_;
  bool hadRow_ = false;
};

} // namespace
KTRC_OPERATOR(abort_job, AbortJob)
KTRC_OPERATOR(verdict, Verdict)
KTRC_OPERATOR(assign_variables, AssignVariables)
KTRC_OPERATOR(set_variables, SetVariables)
} // namespace ktrc::rt
