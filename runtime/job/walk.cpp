#include "runtime/job/walk.h"

#include "runtime/engine/log.h"
#include "runtime/engine/thread_pool.h"
#include "runtime/job/execute.h"
#include "runtime/job/job.h"
#include "runtime/job/journal.h"
#include "runtime/job/library.h"
#include "runtime/job/process_variables.h"

#include <future>

namespace ktrc::rt {
namespace {

class Walk {
public:
  Walk(const Plan &plan, const Context &context)
      : plan_(plan), entries_(plan.description["parts"].items()), context_(context),
        job_(*context.invocation.inputs, plan.description["scopes"].items().front(), context.invocation.job) {
    if (journal_)
      job_.dateRange = journal_->batch().range.value_or(job_.dateRange);
  }

  Result run() {
    narrate(LogLevel::Minimal, "Start of job execution");
    Result result;
    do
      result = follow({0, *context_.invocation.previous}, context_.pool);
    while (entries_.front()["repeats"].flag() && !job_.isStopped());
    if (!result.succeeded && context_.invocation.depth == 0)
      report(entries_[lastEntry_], "the job ends here, without success", context_.log);
    narrate(LogLevel::Minimal, "Job execution finished");
    if (journal_ && job_.isStopped())
      journal_->noteStop();
    return result;
  }

private:
  struct Visit {
    size_t entry;
    Result previous;
  };

  /// Depth first, in the order of the hops. The result is that of the last entry. A loop does not deepen any stack.
  Result follow(Visit first, ThreadPool &pool) {
    Result result;
    std::vector<Visit> pending;
    pending.push_back(std::move(first));
    while (!pending.empty() && !job_.isStopped()) {
      const Visit visit = std::move(pending.back());
      pending.pop_back();
      result = runEntry(visit, pool);
      std::vector<Visit> next = followers(visit.entry, result);
      if (entries_[visit.entry]["parallel"].flag() && next.size() > 1)
        result = followAtOnce(std::move(next), std::move(result));
      else
        std::move(next.rbegin(), next.rend(), std::back_inserter(pending));
      result.succeeded = result.succeeded && result.errors == 0;
    }
    return result;
  }

  std::vector<Visit> followers(size_t entry, const Result &result) const {
    std::vector<Visit> visits;
    for (const Settings &hop : entries_[entry]["next"].items())
      if (const std::string &on = hop["on"].text(); on.empty() || (on == "success") == result.succeeded) {
        Visit &visit = visits.emplace_back(hop["to"].integer(), result);
        ++visit.previous.entryNumber;
        if (!entries_[visit.entry]["keeps_errors"].flag())
          visit.previous.errors = 0;
      }
    return visits;
  }

  Result followAtOnce(std::vector<Visit> visits, Result result) {
    std::vector<std::future<Result>> branches;
    for (Visit &visit : visits)
      branches.push_back(std::async(std::launch::async, [&] {
        ThreadPool pool(context_.pool.size());
        return follow(std::move(visit), pool);
      }));
    std::vector<RowSlice> newRows;
    result.errors = 0;
    for (std::future<Result> &branch : branches) {
      Result ended = branch.get();
      result.errors += ended.errors;
      result.lines += ended.lines;
      result.files.merge(ended.files);
      if (ended.rows != result.rows)
        newRows.insert(newRows.end(), ended.rows.begin(), ended.rows.end());
    }
    if (!newRows.empty())
      result.rows = std::move(newRows);
    return result;
  }

  Result runEntry(const Visit &visit, ThreadPool &pool) {
    const Settings &link = entries_[visit.entry];
    if (link["passes"].flag()) {
      if (journal_)
        journal_->notePassage(visit.entry, visit.previous);
      return visit.previous;
    }
    lastEntry_ = visit.entry;
    const std::shared_ptr<const Inputs> variables = job_.variables();
    Library &library = *context_.invocation.library;
    Invocation invocation{variables.get(), context_.invocation.arguments, &visit.previous,      &library,
                          &job_,           context_.invocation.depth,     &context_.invocation, visit.previous};
    Context context{context_.options, pool, context_.memory, invocation, context_.log};
    const std::string &title = link["title"].text();
    if (visit.entry != 0)
      narrate(LogLevel::Basic, "Starting entry [", title, "]");
    const auto body = [&](Context &inner) {
      try {
        Unit unit{&plan_.part(visit.entry)};
        if (link["deferred"].flag() || !library.findMisfit(unit, *variables, nullptr).empty())
          unit = library.find({{"entry", visit.entry}, {"name", link["file"]}}, *variables, nullptr);
        return execute(unit, inner);
      } catch (const std::exception &) {
        report(link, currentExceptionMessage(), inner.log);
        invocation.result.fail();
        return ProcessingFailed;
      }
    };
    if (journal_)
      journal_->runEntry(visit.entry, context, body);
    else
      body(context);
    job_.noteOutcome(title, invocation.result.succeeded);
    if (visit.entry != 0)
      narrate(LogLevel::Basic, "Finished job entry [", title, "] (result=[",
              invocation.result.succeeded ? "true" : "false", "])");
    return std::move(invocation.result);
  }

  template <class... Pieces>
  void narrate(LogLevel level, const Pieces &...pieces) const {
    if (context_.log.narrates(level))
      context_.log.write(Log::Narration, level, plan_.name(), cat(pieces...));
  }

  static void report(const Settings &entry, std::string_view message, Log &log) {
    const std::string &title = entry["title"].text();
    log.write(Log::Diagnostic, LogLevel::Error, title,
              cat(entry["file"].text(), ":", entry["line"].integer(), ": error: entry ", quote(title), ": ", message));
  }

  const Plan &plan_;
  const std::vector<Settings> &entries_;
  const Context &context_;
  Journal *const journal_ = context_.invocation.journal;
  Job job_;
  const std::shared_ptr<SystemProperties> properties_ = SystemProperties::of(context_.invocation);
  std::atomic<size_t> lastEntry_ = 0;
};

} // namespace

ExitCode ktrc_walk_job(const Plan &plan, Context &context) {
  context.invocation.result = Walk(plan, context).run();
  return context.invocation.result.succeeded ? Success : ProcessingFailed;
}

} // namespace ktrc::rt
