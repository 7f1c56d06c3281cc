// `ktrc run`, and `ktrc guest`, through which the job that it starts has a file compiled. The launcher has already
// looked in the cache.
#include "frontend/db/secrets.h"
#include "frontend/job/callees.h"
#include "ir/passes/passes.h"
#include "tools/driver/commands.h"
#include "tools/driver/compile.h"
#include "tools/driver/guest_request.h"
#include "tools/driver/installation.h"

namespace ktrc::driver {

static int run(rt::Arguments &arguments) {
  const CommandLine command(arguments, {}, CommandLine::WithFileAndArguments);
  frontend::Compilation compilation(command.options.inputs, command.tappedSteps());
  compilation.callees = frontend::Compilation::Check;
  compilation.countsRows = true;
  try {
    const Compiled compiled = compile(compilation, command.file, ir::defaultPasses());
    const bool isHost = frontend::runsFiles(compiled.module) && !command.file.ends_with(".ir");
    command.runAs(keep(Cache(command), compiled, isHost ? codegen::Product::Host : codegen::Product::Whole));
  } catch (const CompileFailed &failure) {
    logCompilerErrors(command.options, failure.messages);
    throw;
  }
}

/// The passwords that the callers' files have handed over. Another one must not take the name of one of these.
static rt::NameValues secretsOfCallers(const rt::Inputs &inputs) {
  rt::NameValues secrets;
  const char *fromHost = std::getenv(frontend::handedOverList);
  for (std::string_view name : rt::split(fromHost ? fromHost : "", ' '))
    if (const char *secret = std::getenv(std::string(name).c_str()))
      secrets.emplace(name, secret);
  const std::string fromGuests = inputs.property(frontend::handedOverList).value_or("");
  for (std::string_view name : rt::split(fromGuests, ' '))
    if (const std::optional<std::string> secret = inputs.property(name))
      secrets.emplace(name, *secret);
  return secrets;
}

static int guest(rt::Arguments &) {
  const GuestRequest request;
  frontend::Compilation compilation(request.inputs, {});
  compilation.callees = frontend::Compilation::Check;
  compilation.countsRows = true;
  compilation.secrets = secretsOfCallers(request.inputs);
  compilation.resultColumns = request.settings["rows"];
  compilation.lowerCall(request.settings["call"]);
  compilation.module.link.set("described", !compilation.described.empty());
  const Compiled compiled = finish(compilation, ir::defaultPasses());

  rt::NameValues secrets;
  std::string names;
  for (const auto &[name, secret] : compilation.secrets) {
    // What the user has set in the environment comes first.
    const char *given = std::getenv(name.c_str());
    secrets[name] = given ? given : secret;
    names += " " + name;
  }
  secrets[frontend::handedOverList] = names;
  return request.answer(keep(request.cache, compiled, codegen::Product::Guest),
                        compiled.isReusable ? rt::NameValues() : secrets);
}

[[maybe_unused]] static const bool registered =
    registerCommand({"run", run,
                     "FILE [--tap STEP OUT.jsonl]... [--threads N] [--memory SIZE] [-level=LEVEL] [ARGUMENT]...",
                     "compile, unless the cache has the executable, and run",
                     "ktrc run orders.ktr -param:DAY=2024-05-01\n"
                     "ktrc run orders.ktr --map-path 'C:\\etl=/srv/etl'"}) &&
    registerCommand({"guest", guest});

} // namespace ktrc::driver
