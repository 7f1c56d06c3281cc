// The command line of a compiled transformation or job.
#include "runtime/base/properties.h"
#include "runtime/base/version.h"
#include "runtime/engine/log.h"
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
              "  -level=LEVEL       write PDI's log, from Nothing to Rowlevel\n"
              "  -logfile=FILE      append that log to FILE too\n"
              "  -listparam         list the parameters\n"
              "  --threads N        use N threads, in place of every core\n"
              "  --memory SIZE      let sorts, tables and buffers hold SIZE, such as 512M\n"
              "  --map-path FROM=TO use the folder TO where the file says FROM, such as C:\\etl\n"
              "  --scratch FOLDER   write the steps' output files under FOLDER instead\n"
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

static void listParameters(const Settings &definitions, const Inputs &inputs) {
  for (const std::string &name : definitions.keys())
    if (const Settings &parameter = definitions[name]; parameter["from"].text() == "parameter")
      std::puts(cat("Parameter: ", name, "=", inputs.parameter(name).value_or(""),
                    parameter["value"].isMissing() ? "" : ", default=", parameter["value"].text(), " : ",
                    parameter["description"].text())
                    .c_str());
}

/// Takes an option by which Pan finds its file. The executable is that file, so another name is refused.
static bool takeLocation(Arguments &arguments, const Plan &plan, const Settings &definitions) {
  const std::string &file =
      definitions[plan.isJob() ? "Internal.Job.Filename.Name" : "Internal.Transformation.Filename.Name"]["value"]
          .text();
  for (std::string_view option : {"file", "trans", "job"})
    if (const std::optional<std::string> given = arguments.takePanOption(option)) {
      const std::string name = given->substr(given->find_last_of("/\\") + 1);
      if (name != file && name != plan.name() && name != file.substr(0, file.rfind('.')))
        throw Error("this executable holds ", quote(file), ", not ", quote(*given));
      return true;
    }
  return arguments.takePanOption("rep") || arguments.takePanOption("dir") || arguments.takePanFlag("norep").has_value();
}

static ExitCode runAndNarrate(const Plan &plan, Context &context) {
  using Clock = std::chrono::system_clock;
  const auto narrate = [&](std::string_view line) {
    context.log.write(Log::Narration, LogLevel::Minimal, plan.isJob() ? "Kitchen" : "Pan", line);
  };
  const auto stamp = [](Clock::time_point time) {
    const int64_t fraction = time.time_since_epoch() / std::chrono::milliseconds(1) % 1000;
    return cat(localTime("%Y/%m/%d %H:%M:%S.", Clock::to_time_t(time)), cat(1000 + fraction).substr(1));
  };
  const Clock::time_point start = Clock::now();
  narrate("Start of run.");
  const ExitCode code = execute({&plan}, context);
  if (context.log.narrates(LogLevel::Minimal)) {
    const Clock::time_point stop = Clock::now();
    narrate("Finished!");
    narrate(cat("Start=", stamp(start), ", Stop=", stamp(stop)));
    narrate(cat("Processing ended after ", (stop - start) / std::chrono::seconds(1), " seconds."));
  }
  if (code != ProcessingFailed || plan.isJob())
    return code;
  const Variables variables(context.options.inputs, nullptr, plan.description["scopes"].items().front());
  return static_cast<ExitCode>(toInteger(variables.get("KETTLE_TRANS_PAN_JVM_EXIT_CODE").value_or("")).value_or(code));
}

extern "C" int ktrc_main(int count, char **words, const Program &program) {
  ExitCode codeOnError = Usage;
  std::optional<Log> log;
  try {
    const Plan plan(program);
    const Settings &definitions = plan.description["scopes"].items().front()["define"];
    RunOptions options;
    for (Arguments arguments(count, words); !arguments.empty();) {
      if (arguments.takeFlag("--help"))
        return printHelp(plan.description, words[0]), Success;
      if (!options.takeFrom(arguments) && !takeLocation(arguments, plan, definitions) &&
          !options.takePositional(arguments))
        throw Error("unknown option ", quote(arguments.peek()), "; try --help");
    }
    if (options.showsVersion)
      return std::puts(cat("ktrc ", version).c_str()), VersionShown;
    if (options.listsParameters)
      return listParameters(definitions, options.inputs), CannotLoad;
    checkTaps(plan.description, options);
    codeOnError = CannotPrepare;
    log.emplace(options);
    options.inputs.loadDefaults();
    for (const auto &[name, value] : options.inputs.properties)
      if (const std::optional<std::string> warning = warningOfMisreadUtf8(name, value))
        log->write(Log::Diagnostic, LogLevel::Minimal, "ktrc", cat("warning: ", *warning));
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
    Context context{options, pool, memory, invocation, *log};
    const auto run = [&] { return runAndNarrate(plan, context); };
    return plugin::withLifecycle ? plugin::withLifecycle(plan.description, options.inputs, run) : run();
  } catch (const std::exception &) {
    const std::string message = cat("error: ", currentExceptionMessage(), "\n");
    std::fputs(message.c_str(), stderr);
    try {
      if (log)
        log->leaveConsole(), log->write(Log::Diagnostic, LogLevel::Error, "ktrc", message);
    } catch (const Error &) {
      // The log itself may be what has failed.
    }
    return codeOnError;
  }
}

} // namespace ktrc::rt
