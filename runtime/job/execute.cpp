#include "runtime/job/execute.h"

#include "runtime/base/files.h"
#include "runtime/engine/log.h"
#include "runtime/job/journal.h"
#include "runtime/job/library.h"
#include "runtime/job/walk.h"

namespace ktrc::rt {

static void logClosingLine(Log &log, const Site &site, bool hasFailed) {
  const LineCounts &lines = site.lines();
  const int64_t errors = lines.rejected + hasFailed;
  const bool wasIdle = (lines.input | lines.output | lines.read | lines.written | lines.updated | errors) == 0;
  log.write(Log::Narration, wasIdle ? LogLevel::Detailed : LogLevel::Basic, site.subject(),
            cat("Finished processing (I=", lines.input, ", O=", lines.output, ", R=", lines.read, ", W=", lines.written,
                ", U=", lines.updated, ", E=", errors, ")"));
}

LineCounts countSubjects(const Settings &subjects, const Run &run) {
  LineCounts lines;
  for (const auto &[name, counter] : LineCounts::counters)
    if (const std::string &step = subjects[name].text(); !step.empty())
      for (const Site &site : run.sites())
        if (site.path() == step)
          lines.*counter += std::atomic_ref(site.lines().*counter).load(std::memory_order_relaxed);
  return lines;
}

static void concludeTransformation(const Plan &plan, const Run &run, const RunFailure *failure, Context &context) {
  context.invocation.result.lines = countSubjects(plan.description["link"]["subjects"], run);
  if (context.log.narrates(LogLevel::Basic))
    for (const Site &site : run.sites())
      logClosingLine(context.log, site, failure && failure->site == &site);
  if (failure)
    context.log.write(Log::Narration, LogLevel::Error, plan.name(), "Errors detected!");
  if (context.invocation.depth == 0 && !context.options.profile.empty())
    replaceFile(context.options.profile, run.profile().report(run.sites()).print(0) + "\n");
}

static ExitCode runDataflow(const Plan &plan, Context &context) {
  Result &result = context.invocation.result;
  const bool isEntry = plan.description["entry"].flag();
  if (!isEntry && context.log.narrates(LogLevel::Basic))
    context.log.write(Log::Narration, LogLevel::Basic, plan.name(),
                      cat("Dispatching started for transformation [", plan.name(), "]"));
  result.succeeded = true;
  Run run(plan, context);
  Journal *journal = isEntry ? nullptr : context.invocation.journal;
  context.invocation.run = &run;
  const std::optional<RunFailure> failure = journal ? journal->execute(run) : run.execute();
  context.invocation.run = nullptr;
  if (failure) {
    context.log.write(Log::Diagnostic, LogLevel::Error, failure->site->subject(), failure->message);
    result.fail();
    // A loop may retry an entry for ever, so only the last lines are kept.
    constexpr size_t longest = 16 << 10;
    if (std::string &text = result.logText; text.size() > longest)
      text.erase(0, text.find('\n', text.size() - longest) + 1);
    result.logText += failure->message + "\n";
  }
  if (!isEntry)
    concludeTransformation(plan, run, failure ? &*failure : nullptr, context);
  return failure ? failure->code : Success;
}

static ExitCode runWithJournal(const Plan &plan, Context &context) {
  const auto body = [&](Context &inner) {
    return plan.isJob() ? ktrc_walk_job(plan, inner) : runDataflow(plan, inner);
  };
  const auto open = plan.program.openJournal;
  Journal *outer = context.invocation.caller ? context.invocation.caller->journal : nullptr;
  if ((!open && !outer) || plan.description["entry"].flag())
    return body(context);
  return std::unique_ptr<Journal>(open ? open(plan, outer) : outer->nest(plan))->keep(context, body);
}

ExitCode execute(const Unit &unit, Context &context) {
  Invocation &invocation = context.invocation;
  const Inputs *given = invocation.inputs;
  Inputs withSecrets;
  if (!unit.secrets.empty()) {
    withSecrets = *given;
    for (const auto &[name, secret] : unit.secrets)
      withSecrets.properties[name] = secret;
    invocation.inputs = &withSecrets;
  }
  const ExitCode code = runWithJournal(*unit.plan, context);
  invocation.inputs = given;
  return code;
}

} // namespace ktrc::rt
