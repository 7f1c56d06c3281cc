// Writes the logging tables that frontend/db/log_tables.h describes.
#include "runtime/job/journal.h"

#include "runtime/db/logging/log_table.h"
#include "runtime/engine/log.h"
#include "runtime/functions/machine.h"
#include "runtime/functions/random.h"
#include "runtime/job/invocation.h"
#include "runtime/time/calendar.h"

#include <algorithm>
#include <condition_variable>
#include <ranges>
#include <thread>

namespace ktrc::rt::db {
namespace {

std::string textFrom(void (*function)(TextBuilder &)) {
  TextBuilder text;
  text.begin();
  function(text);
  return std::string(text.current());
}

std::string newChannel() { return textFrom(fn::randomUuid); }

Facts factsOf(const LineCounts &lines, int64_t errors) {
  return {{"LINES_READ", lines.read},
          {"LINES_WRITTEN", lines.written},
          {"LINES_UPDATED", lines.updated},
          {"LINES_INPUT", lines.input},
          {"LINES_OUTPUT", lines.output},
          {"LINES_REJECTED", lines.rejected},
          {"ERRORS", errors}};
}

Facts merged(Facts facts, Facts more) {
  facts.merge(more);
  return facts;
}

/// The last of the log's lines, or all if `most` is not positive. With a subject, only its own.
std::string linesOf(const std::string &log, int64_t most, const std::string &subject = "") {
  const size_t timeLength = Text("2024/05/01 02:00:00").size();
  std::vector<Text> lines = split(log, '\n');
  std::erase_if(lines, [&, start = cat(" - ", subject, " - ")](Text line) {
    return line.size() < timeLength || (!subject.empty() && !line.substr(timeLength).starts_with(start));
  });
  std::string text;
  for (const Text line : lines | std::views::drop(most > 0 ? std::max<int64_t>(std::ssize(lines) - most, 0) : 0))
    text.append(line).push_back('\n');
  return text;
}

/// One run of a job, a transformation or a mapping, in its own tables.
class Record {
public:
  Record(const Settings &settings, const Variables &variables, bool isJob)
      : settings(settings), variables(variables), batch{.id = isJob ? -1 : 0} {}

  /// Finds the date range. Unless it `only_reads`, draws the batch id and logs the start.
  void begin(Text client) {
    const auto open = [&](std::optional<LogTable> &table, Text kind) {
      if (!settings[kind].isMissing())
        table.emplace(settings[kind], variables);
    };
    open(runs_, "runs");
    if (runs_)
      findDateRange();
    if (settings["only_reads"].flag())
      return runs_.reset();
    if (runs_)
      writeStart(client);
    open(parts, "parts");
    open(channels, "channels");
  }

  /// In seconds. 0 if a run that is under way is not logged.
  int64_t interval() const { return isOpen_ && !key().empty() ? number(settings["runs"]["interval"].text()) : 0; }

  void write(Text status, const LineCounts &lines, int64_t errors, const std::string &log) const {
    if (!isOpen_)
      return;
    const Facts facts = row(status, lines, errors, log);
    key().empty() ? runs_->insert({&facts, 1}) : runs_->update(key(), facts);
    if (status != "running")
      runs_->expire(name());
  }

  /// What each row of a step or an entry has.
  Facts ofPart() const { return {{"ID_BATCH", batch.id}, {"NAME", name()}, {"LOG_DATE", currentDate()}}; }

  std::string logField(const std::string &log, Text status, const std::string &subject = "") const {
    const std::string &own = settings["runs"]["lines"].text();
    const std::string limit = own.empty() || !subject.empty() ? "${KETTLE_LOG_SIZE_LIMIT}" : own;
    std::string closing(status);
    std::ranges::transform(closing, closing.begin(), [](char letter) { return letter - 'a' + 'A'; });
    return cat(linesOf(log, number(limit), subject), "\n", closing, "\n");
  }

  const std::string &name() const { return settings["name"].text(); }

  const Settings &settings;
  const Variables &variables;
  const std::string channel = newChannel();
  Journal::Batch batch;
  std::optional<LogTable> parts, channels;
  std::vector<Facts> partRows, channelRows;

private:
  int64_t number(const std::string &text) const { return toInteger(trimmed(variables.expand(text))).value_or(0); }
  Text key() const { return runs_->has("ID_BATCH") ? "ID_BATCH" : runs_->has("CHANNEL_ID") ? "CHANNEL_ID" : ""; }

  Facts row(Text status, const LineCounts &lines, int64_t errors, const std::string &log) const {
    return merged(merged(steady_, factsOf(lines, errors)), {{"ID_BATCH", batch.id},
                                                            {"STATUS", std::string(status)},
                                                            {"LOG_DATE", currentDate()},
                                                            {"LOG_FIELD", logField(log, status)}});
  }

  void writeStart(Text client) {
    steady_ = {{"CHANNEL_ID", channel},
               {"NAME", name()},
               {"STARTDATE", batch.range->start},
               {"ENDDATE", batch.range->end},
               {"DEPDATE", dependencies_},
               {"REPLAYDATE", started_},
               {"EXECUTING_SERVER", variables.get("KETTLE_SYSTEM_HOSTNAME").value_or(textFrom(fn::hostName))},
               {"EXECUTING_USER", variables.get("user.name").value_or("")},
               {"CLIENT", std::string(client)}};
    const Facts first = row("start", {}, 0, "");
    if (runs_->has("ID_BATCH"))
      batch.id = runs_->insertBatch(first);
    else
      runs_->insert({&first, 1});
    isOpen_ = true;
  }

  /// The range starts where that of the last success ended, unless a table that the file depends on has changed since.
  void findDateRange() {
    const int64_t earliest = DateRange().start.milliseconds;
    const LogTable::Success last = runs_->lastSuccess(name());
    int64_t start = last.end.value_or(Date{earliest}).milliseconds, end = started_.milliseconds;
    if (const Settings &source = settings["latest"]; !source.isMissing())
      if (const std::optional<Date> latest = latestDate(source, variables))
        end = latest->milliseconds + source["offset"].integer();
    if (!settings["dependencies"].isMissing())
      dependencies_ = last.dependencies.value_or(Date{earliest});
    for (const Settings &source : settings["dependencies"].items()) {
      const std::optional<Date> latest = latestDate(source, variables);
      if (!latest)
        throw Error("the file depends on the table ", source["table"].text(), ", which has no date");
      if (latest->milliseconds > dependencies_.milliseconds)
        dependencies_ = *latest, start = earliest;
    }
    if (const int64_t longest = settings["longest_range"].integer(); longest > 0 && start > earliest)
      end = std::min(end, start + longest);
    batch.range = {{start}, {end}};
  }

  std::optional<LogTable> runs_;
  const Date started_ = currentDate();
  Date dependencies_ = started_;
  Facts steady_;
  bool isOpen_ = false;
};

class TableJournal final : public Journal {
public:
  /// For an entry, the plan is its job's.
  TableJournal(const Plan &plan, TableJournal *outer, bool isEntry = false)
      : plan_(plan), link_(plan.description["link"]), outer_(outer), isEntry_(isEntry) {}

  Journal *nest(const Plan &plan) override { return new TableJournal(plan, this); }

  ExitCode keep(Context &context, const Body &body) override {
    Log log(&context.log);
    Context inner{context.options, context.pool, context.memory, context.invocation, log};
    context_ = &inner;
    ExitCode code = CannotPrepare;
    if (attempt([&] { begin(); })) {
      context.invocation.journal = this;
      try {
        const std::jthread timer = startTimer();
        code = body(inner);
      } catch (const std::exception &) {
        context.invocation.result.fail();
        end();
        throw;
      }
    } else {
      isStopped_ = true;
    }
    return end() || code != Success ? code : ProcessingFailed;
  }

  std::optional<RunFailure> execute(Run &run) override {
    if (std::ranges::any_of(records_, &Record::interval))
      run.keepCountsCurrent();
    const auto watch = [](TableJournal *self, const Run *watched) {
      const std::lock_guard lock(self->mutex_);
      self->run_ = watched;
    };
    const auto unwatch = [&](TableJournal *self) { watch(self, nullptr); };
    const std::unique_ptr<TableJournal, decltype(unwatch)> whileItLasts(this, unwatch);
    watch(this, &run);
    std::optional<RunFailure> failure = run.execute();
    isStopped_ = failure || run.wasStopped();
    for (const Record &record : records_)
      outcomes_.push_back({countSubjects(record.settings["subjects"], run),
                           failure && failure->site->path().starts_with(record.settings["path"].text())});
    for (const Site &site : run.sites())
      steps_.push_back(
          {site.step(), site.subject(), site.copy(), recordOf(site), site.lines(), failure && failure->site == &site});
    return failure;
  }

  void runEntry(size_t entry, Context &context, const Body &body) override {
    const Record &job = records_.front();
    TableJournal nested(plan_, this, true);
    nested.channel_ = newChannel();
    Log log(&context.log);
    if (job.parts && job.parts->has("LOG_FIELD"))
      log.keepText();
    Context inner{context.options, context.pool, context.memory, context.invocation, log};
    context.invocation.journal = &nested;
    body(inner);
    context.invocation.journal = nullptr;
    noteEntry(entry, context.invocation.result, nested.channel_, log.text());
  }

  void notePassage(size_t entry, const rt::Result &result) override { noteEntry(entry, result, newChannel(), ""); }

  void noteStop() override { isStopped_ = true; }

  Batch batch(const Site *step) const override {
    if (isEntry_)
      return outer_->batch(nullptr);
    const size_t record = step ? recordOf(*step) : 0;
    return record < records_.size() ? records_[record].batch : Batch();
  }

  /// A job hands its own id to a job, and the id that it was handed, if any, to a transformation.
  int64_t passedBatchId() const override {
    const TableJournal *job = outer_ && outer_->isEntry_ ? outer_->outer_ : nullptr;
    if (!job || !job->link_["passes_batch"].flag())
      return 0;
    const int64_t own = std::max<int64_t>(job->records_.front().batch.id, 0);
    const int64_t handed = plan_.isJob() ? 0 : job->passedBatchId();
    return handed > 0 ? handed : own;
  }

private:
  struct Channel {
    std::string id, type, name, parent, copy, file;
  };
  struct StepOutcome {
    std::string name, subject;
    int64_t copy;
    size_t record;
    LineCounts lines;
    bool hasFailed;
  };

  /// False, and the run has failed, if the action does.
  template <class Action>
  bool attempt(Action action) {
    try {
      action();
      return true;
    } catch (const Error &error) {
      const std::string message = describe("error", error);
      context_->log.write(Log::Diagnostic, LogLevel::Error, plan_.name(), message);
      rt::Result &result = context_->invocation.result;
      result.fail(std::max<int64_t>(result.errors, 1));
      result.logText += message + "\n";
      return false;
    }
  }

  std::string describe(Text severity, const Error &error) const {
    const std::string &file = records_.front().settings["file"].text();
    return cat(file.empty() ? plan_.name() : file, ": ", severity, ": ", error.what());
  }

  /// Past the last, for a step of a mapping that has no tables.
  size_t recordOf(const Site &site) const {
    const std::string path = site.path();
    const Text mappings = Text(path).substr(0, path.size() - site.step().size());
    return std::ranges::find(records_, mappings, [](const Record &it) { return it.settings["path"].text(); }) -
           records_.begin();
  }

  const Variables *scopeOf(const Settings &record) const {
    if (record["callers"].isMissing())
      return &scopes_.front();
    for (const Settings &site : plan_.description["sites"].items())
      if (site["callers"].texts() == record["callers"].texts())
        return &scopes_[site["scope"].integer()];
    return nullptr;
  }

  void begin() {
    const Invocation &invocation = context_->invocation;
    for (const Settings &scope : plan_.description["scopes"].items()) {
      const int64_t parent = scope["parent"].integer(-1);
      scopes_.emplace_back(*invocation.inputs, parent < 0 ? nullptr : &scopes_[parent], scope);
    }
    // The first record is always the file's own.
    static const Settings none;
    const std::vector<Settings> &described = link_["logging"].items();
    if (described.empty() || !described.front()["callers"].isMissing())
      records_.emplace_back(none, scopes_.front(), plan_.isJob());
    for (const Settings &record : described)
      if (const Variables *scope = scopeOf(record))
        records_.emplace_back(record, *scope, plan_.isJob());
    channel_ = records_.front().channel;
    if (std::ranges::any_of(described, [](const Settings &record) { return record["keeps_log"].flag(); }))
      context_->log.keepText();

    bool isUnderKitchen = invocation.depth == 0 && plan_.isJob();
    for (const Invocation *run = &invocation; run; run = run->caller)
      isUnderKitchen |= run->depth == 0 && run->job;
    for (Record &record : records_) {
      record.begin(isUnderKitchen ? "KITCHEN" : "PAN");
      forEachCollector(&record, [&](TableJournal &, Record &collector) {
        if (record.channels && &collector != &record && collector.channels->isSameAs(*record.channels))
          record.channels.reset();
      });
    }
  }

  /// Visits each record whose table lists the channels of this one, from the innermost.
  template <class Visit>
  void forEachCollector(Record *record, Visit visit) {
    if (record != &records_.front() && record->channels)
      visit(*this, *record);
    for (TableJournal *journal = this; journal; journal = journal->outer_)
      if (!journal->isEntry_ && journal->records_.front().channels)
        visit(*journal, journal->records_.front());
  }

  void addChannel(Record *owner, const Channel &channel) {
    forEachCollector(owner, [&](TableJournal &journal, Record &collector) {
      const std::lock_guard lock(journal.mutex_);
      collector.channelRows.push_back(merged(collector.ofPart(), {{"CHANNEL_ID", channel.id},
                                                                  {"LOGGING_OBJECT_TYPE", channel.type},
                                                                  {"OBJECT_NAME", channel.name},
                                                                  {"OBJECT_COPY", channel.copy},
                                                                  {"FILENAME", channel.file},
                                                                  {"PARENT_CHANNEL_ID", channel.parent},
                                                                  {"ROOT_CHANNEL_ID", collector.channel}}));
      // A job may run a file for each of very many rows. What cannot be written now is tried again, at last by `end`.
      constexpr size_t mostHeld = 4096;
      if (collector.channelRows.size() % mostHeld == 0)
        journal.warnUnless([&] {
          collector.channels->insert(collector.channelRows);
          collector.channelRows.clear();
        });
    });
  }

  template <class Action>
  void warnUnless(Action action) const {
    try {
      action();
    } catch (const Error &error) {
      context_->log.write(Log::Diagnostic, LogLevel::Minimal, plan_.name(), describe("warning", error));
    }
  }

  static Facts factsOfEntry(const rt::Result &result, const std::string &channel, const std::string &log) {
    return merged(factsOf(result.lines, result.errors), {{"CHANNEL_ID", channel},
                                                         {"RESULT", result.succeeded},
                                                         {"NR_RESULT_ROWS", static_cast<int64_t>(result.rowCount())},
                                                         {"NR_RESULT_FILES", static_cast<int64_t>(result.files.size())},
                                                         {"LOG_FIELD", log}});
  }

  void noteEntry(size_t entry, const rt::Result &result, const std::string &channel, const std::string &log) {
    const Settings &link = plan_.description["parts"].items()[entry];
    addChannel(&records_.front(), {channel, "JOBENTRY", link["title"].text(), channel_});
    const std::lock_guard lock(mutex_);
    entries_[{link["title"].text(), link["copy"].integer()}] = factsOfEntry(result, channel, log);
  }

  std::jthread startTimer() {
    if (std::ranges::none_of(records_, [](const Record &record) { return record.interval() > 0; }))
      return {};
    return std::jthread([this](const std::stop_token &stop) {
      std::unique_lock lock(mutex_);
      std::condition_variable_any never;
      for (int64_t seconds = 1;
           !never.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); }); ++seconds)
        for (const Record &record : records_)
          if (record.interval() > 0 && seconds % record.interval() == 0) {
            const LineCounts lines = run_ ? countSubjects(record.settings["subjects"], *run_) : LineCounts();
            lock.unlock();
            warnUnless([&] { record.write("running", lines, 0, context_->log.text()); });
            lock.lock();
          }
    });
  }

  void addSteps(const std::string &log) {
    for (const StepOutcome &step : steps_) {
      Record &record = records_[step.record < records_.size() ? step.record : 0];
      const std::string channel = newChannel();
      addChannel(&record, {channel, "STEP", step.name, record.channel, cat(step.copy)});
      if (record.parts && step.record < records_.size())
        record.partRows.push_back(
            merged(merged(record.ofPart(), factsOf(step.lines, step.hasFailed)),
                   {{"CHANNEL_ID", channel},
                    {"STEPNAME", step.name},
                    {"STEP_COPY", step.copy},
                    {"LOG_FIELD", record.parts->has("LOG_FIELD") ? record.logField(log, "start", step.subject) : ""}}));
    }
  }

  /// Each entry that is drawn has a row, for the last time that it ran.
  void addEntries(Record &job) {
    for (const Settings &entry : job.settings["entries"].items()) {
      const auto ran = entries_.find({entry["name"].text(), entry["copy"].integer()});
      job.partRows.push_back(
          merged(merged(job.ofPart(), ran != entries_.end() ? ran->second : factsOfEntry({}, newChannel(), "")),
                 {{"JOBENTRYNAME", entry["name"].text()}, {"COPY_NR", entry["copy"].integer()}}));
    }
  }

  /// The run's own row comes last, so that it also tells of a table that could not be written.
  bool end() {
    context_->invocation.journal = nullptr;
    const Settings &definitions = plan_.description["scopes"].items().front()["define"];
    const std::string file = cat(plan_.isJob() ? "Internal.Job." : "Internal.Transformation.", "Filename.");
    addChannel(
        &records_.front(),
        {channel_, plan_.isJob() ? "JOB" : "TRANS", plan_.name(), outer_ ? outer_->channel_ : "", "",
         cat(scopes_.front().get(file + "Directory").value_or(""), "/", definitions[file + "Name"]["value"].text())});
    for (Record &mapping : records_ | std::views::drop(1))
      addChannel(&mapping, {mapping.channel, "TRANS", mapping.name(), channel_, "", mapping.settings["file"].text()});
    plan_.isJob() ? addEntries(records_.front()) : addSteps(context_->log.text());

    bool isWritten = true;
    for (Record &record : records_) {
      const auto write = [&](const std::optional<LogTable> &table, const std::vector<Facts> &rows) {
        if (table)
          isWritten &= attempt([&] { table->insert(rows), table->expire(record.name()); });
      };
      write(record.parts, record.partRows);
      write(record.channels, record.channelRows);
    }
    const rt::Result &result = context_->invocation.result;
    outcomes_.resize(records_.size());
    outcomes_.front() = {result.lines, std::max<int64_t>(result.errors, !result.succeeded)};
    for (const auto &[record, outcome] : std::views::zip(records_, outcomes_))
      isWritten &= attempt(
          [&] { record.write(isStopped_ ? "stop" : "end", outcome.first, outcome.second, context_->log.text()); });
    return isWritten;
  }

  const Plan &plan_;
  const Settings &link_;
  TableJournal *const outer_;
  const bool isEntry_;
  const Context *context_ = nullptr;
  std::string channel_;
  std::deque<Variables> scopes_;
  /// The file's own, then those of its mappings.
  std::deque<Record> records_;
  /// The lines and the errors of each.
  std::vector<std::pair<LineCounts, int64_t>> outcomes_;
  std::vector<StepOutcome> steps_;
  bool isStopped_ = false;

  /// Guards what follows, and the records' channel rows, against the timer and parallel branches.
  std::mutex mutex_;
  const Run *run_ = nullptr;
  std::map<std::pair<std::string, int64_t>, Facts> entries_;
};

} // namespace

extern "C" Journal *ktrc_open_journal(const Plan &plan, Journal *outer) {
  return new TableJournal(plan, static_cast<TableJournal *>(outer));
}

} // namespace ktrc::rt::db
