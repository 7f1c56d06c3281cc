// The command line of a compiled transformation or job.
#include "runtime/engine/run.h"
#include "runtime/engine/thread_pool.h"
#include "runtime/job/execute.h"
#include "runtime/job/library.h"
#include "runtime/plugin/lifecycle.h"

#include <csignal>
#include <cstdio>

namespace ktrc::rt {

static void printHelp(const Settings &description, const char *command) {
  std::printf("%s: the %s %s, compiled by ktrc\n\n"
              "  -param:NAME=VALUE  set a named parameter\n"
              "  -DNAME=VALUE       set a variable\n"
              "  --threads N        use N threads, in place of every core\n"
              "  --memory SIZE      let sorts, tables and buffers hold SIZE, such as 512M\n"
              "  --map-path FROM=TO use the folder TO where the file says FROM, such as C:\\etl\n"
              "  --scratch FOLDER   write every file under FOLDER instead\n"
              "  --profile FILE     write where the time went\n",
              command, description["job"].flag() ? "job" : "transformation", quote(description["name"].text()).c_str());
  const Settings &definitions = description["scopes"].items().front()["define"];
  std::string parameters;
  for (const std::string &name : definitions.keys())
    if (definitions[name]["from"].text() == "parameter")
      parameters += cat("  -param:", name, "=", definitions[name]["value"].text(), "\n");
  std::printf("\n%s\n%s", parameters.empty() ? "It has no parameters." : "Its parameters, with their defaults:",
              parameters.c_str());
}

/// A variable that shaped the program keeps its value from then. Another one is refused, not ignored.
static void applyBoundValues(const Settings &description, Inputs &inputs) {
  for (const Settings &bound : description["bound"].items()) {
    const std::string &name = bound["name"].text(), &value = bound["value"].text();
    const bool isParameter = bound["parameter"].flag(), wasDefined = !bound["undefined"].flag();
    NameValues &values = isParameter ? inputs.parameters : inputs.properties;
    const auto given = values.find(name);
    const bool isGiven = given != values.end() && !(isParameter && given->second.empty());
    if (isGiven && (!wasDefined || given->second != value))
      throw Error("the variable ", quote(name), " shapes this program and was ",
                  wasDefined ? quote(value) : "not defined", " when it was compiled; build it again to use ",
                  quote(given->second));
    if (wasDefined)
      values[name] = value;
  }
}

static void checkTaps(const Settings &description, const RunOptions &options) {
  for (const auto &[step, file] : options.taps)
    if (!description["taps"][step].flag())
      throw Error("the step ", quote(step), " was not compiled with a tap; use ktrc run --tap");
}

extern "C" int ktrc_main(int count, char **words, const Program &program) {
  ExitCode codeOnError = Usage;
  try {
    const Plan plan(program);
    RunOptions options;
    for (Arguments arguments(count, words); !arguments.empty();) {
      if (arguments.takeFlag("--help")) {
        printHelp(plan.description, words[0]);
        return Success;
      }
      if (!options.takeFrom(arguments))
        throw Error("unknown option ", quote(arguments.peek()), "; try --help");
    }
    checkTaps(plan.description, options);
    codeOnError = CannotPrepare;
    options.inputs.loadDefaults();
    applyBoundValues(plan.description, options.inputs);

    // A closed pipe or a file size limit is then an error like any other, after which outputs are put right.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    codeOnError = UnexpectedError;
    ThreadPool pool(options.threads);
    MemoryBudget memory(options.memory);
    Library library(plan, options.inputs);
    const Result nothing;
    Invocation invocation{&options.inputs, &options.arguments, &nothing, &library, nullptr};
    Context context{options, pool, memory, invocation};
    const auto run = [&] { return execute({&plan}, context); };
    return plugin::withLifecycle ? plugin::withLifecycle(plan.description, options.inputs, run) : run();
  } catch (const std::exception &) {
    std::fprintf(stderr, "error: %s\n", currentExceptionMessage().c_str());
    return codeOnError;
  }
}

} // namespace ktrc::rt
