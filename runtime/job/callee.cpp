#include "runtime/job/callee.h"

#include "runtime/base/files.h"
#include "runtime/job/execute.h"
#include "runtime/job/job.h"
#include "runtime/job/process_variables.h"

namespace ktrc::rt {

void passParameters(const Settings &callee, const Variables &caller, const Job *job, const RowSlice *row,
                    Inputs &inputs) {
  const bool fromJob = callee["from_job"].flag(), inherits = callee["inherits"].flag(),
             prefersField = callee["prefers_field"].flag();
  inputs.caller = &caller;
  inputs.inheritsParameters = inherits && !fromJob;
  if (fromJob && job)
    inputs.parameters = inherits                        ? job->parameters()
                        : callee["copies_given"].flag() ? job->givenParameters()
                                                        : NameValues();
  for (const Settings &parameter : callee["parameters"].items()) {
    const std::string &name = parameter["name"].text(), &field = parameter["field"].text();
    const bool hasField = !field.empty() && (row || callee["without_row"].flag());
    std::string value = caller.expand(parameter["value"].text());
    if (const Text given = hasField && row ? row->text(field).value_or("") : "";
        trimmed(value).empty() || (prefersField && !trimmed(given).empty()))
      value = given;
    if (fromJob) {
      if (!value.empty())
        inputs.parameters[name] = value;
      continue;
    }
    if (value.empty() && !hasField && (inherits || !prefersField))
      value = caller.get(name).value_or("");
    inputs.properties[name] = inputs.parameters[name] = value;
  }
}

void enterFolderOf(const std::string &file, bool isJob, Inputs &inputs) {
  inputs.properties["Internal.Entry.Current.Directory"] =
      inputs.properties[isJob ? "Internal.Job.Filename.Directory" : "Internal.Transformation.Filename.Directory"] =
          fileUrl(parentFolder(file));
}

Callee::Callee(const Settings &settings, const Site &site, Job *job)
    : settings_(settings), site_(site), job_(job), library_(*site.context().invocation.library), pool_(site.threads()),
      log_(&site.context().log), properties_(SystemProperties::of(site.context().invocation)) {
  if (!settings["log"].isMissing())
    openLogFile(settings["log"]);
}

void Callee::openLogFile(const Settings &log) {
  const time_t now = time(nullptr);
  const std::string &extension = log["extension"].text();
  const std::string path = absolutePath(localPath(site_.variables().expandFully(
      cat(log["file"].text(), log["adds_date"].flag() ? localTime("_%Y%m%d", now) : "",
          log["adds_time"].flag() ? localTime("_%H%M%S", now) : "", extension.empty() ? "" : ".", extension),
      "the log file")));
  if (log["creates_folder"].flag())
    createFolders(parentFolder(path));
  log_.openFile(path, log["appends"].flag());
  log_.setLevel(parseLogLevel(log["level"].text()));
  Invocation &entry = site_.context().invocation;
  entry.result.files[path] = {"LOG", "", site_.step(), "", {now * 1000}};
}

const Unit &Callee::findUnit(const RowShape *shape) {
  if (!unit_ || !library_.findMisfit(*unit_, inputs_, shape).empty()) {
    Settings call = settings_["call"];
    call.set("name", site_.variables().expandFully(call["name"].text(), "the file name"));
    unit_ = library_.find(std::move(call), inputs_, shape);
    if (!unit_->warnings.empty())
      log_.write(Log::Diagnostic, LogLevel::Minimal, site_.subject(), unit_->warnings);
    enterFolderOf(library_.relocate(unit_->link()["file"].text()), unit_->plan->isJob(), inputs_);
  }
  return *unit_;
}

Result Callee::run(const Result &previous, const RowSlice *row, const std::vector<std::string> &arguments) {
  const Context &outer = site_.context();
  constexpr int deepest = 100;
  if (outer.invocation.depth >= deepest)
    throw Error("jobs and executors run one another more than ", deepest, " deep");
  properties_->passBelow(site_.variables(), inputs_.properties);
  passParameters(settings_, site_.variables(), job_, row, inputs_);
  const Unit &unit = findUnit(previous.rowCount() > 0 || !unit_ ? previous.shape() : nullptr);

  Invocation invocation{.inputs = &inputs_,
                        .arguments = &arguments,
                        .previous = &previous,
                        .library = &library_,
                        .job = job_,
                        .depth = outer.invocation.depth + 1,
                        .caller = &outer.invocation};
  Log log(&log_);
  if (settings_["keeps_log"].flag())
    log.keepText();
  Context context{outer.options, pool_, outer.memory, invocation, log};
  constexpr std::chrono::microseconds brief(500);
  const auto start = std::chrono::steady_clock::now();
  pool_.workAloneUntil(wasBrief_ ? start + brief : start);
  execute(unit, context);
  wasBrief_ = std::chrono::steady_clock::now() - start < brief;
  if (settings_["keeps_log"].flag())
    invocation.result.logText = log.text();
  return std::move(invocation.result);
}

} // namespace ktrc::rt
