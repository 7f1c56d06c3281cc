#include "runtime/job/execute.h"

#include "runtime/base/files.h"
#include "runtime/engine/run.h"
#include "runtime/job/library.h"
#include "runtime/job/walk.h"

#include <cstdio>

namespace ktrc::rt {

static ExitCode runDataflow(const Plan &plan, Context &context) {
  Invocation &invocation = context.invocation;
  invocation.result.succeeded = true;
  Run run(plan, context);
  const std::optional<RunFailure> failure = run.execute();
  if (invocation.depth == 0 && !invocation.job && !context.options.profile.empty())
    replaceFile(context.options.profile, run.profile().report().print(0) + "\n");
  if (!failure)
    return Success;
  std::fprintf(stderr, "%s\n", failure->message.c_str());
  invocation.result.fail();
  invocation.result.logText += failure->message + "\n";
  return failure->code;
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
  const ExitCode code = unit.plan->isJob() ? walkJob(*unit.plan, context) : runDataflow(*unit.plan, context);
  invocation.inputs = given;
  return code;
}

} // namespace ktrc::rt
