#include "tools/driver/bench.h"

#include "runtime/base/files.h"
#include "tools/driver/bench_report.h"
#include "tools/driver/installation.h"
#include "tools/driver/measure.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace ktrc::driver {
namespace {

using rt::Settings;

struct BenchOptions {
  int64_t runs = 10, warmUps = 1;
  bool json = false, allowChanges = false;
  std::string against;

  bool takeFrom(rt::Arguments &arguments) {
    for (auto [name, count, least] : {std::tuple("--runs", &runs, 1), std::tuple("--warmup", &warmUps, 0)})
      if (const std::optional<std::string> text = arguments.takeOption(name)) {
        if ((*count = rt::toInteger(*text).value_or(-1)) < least)
          throw rt::Error(name, " needs a number of at least ", least, ", not ", rt::quote(*text));
        return true;
      }
    if (const std::optional<std::string> command = arguments.takeOption("--against"))
      return against = *command, true;
    return (arguments.takeFlag("--json") && (json = true)) ||
           (arguments.takeFlag("--allow-changes") && (allowChanges = true));
  }
};

int64_t nanoseconds(double seconds) { return static_cast<int64_t>(seconds * 1e9); }

Settings summarise(const std::vector<Measurement> &runs) {
  const Spread wall = spreadOf(runs, &Measurement::seconds);
  return {{"runs", runs.size()},
          {"median_ns", nanoseconds(wall.median)},
          {"least_ns", nanoseconds(wall.least)},
          {"most_ns", nanoseconds(wall.most)},
          {"cpu_ns", nanoseconds(spreadOf(runs, &Measurement::cpuSeconds).median)},
          {"peak_bytes", std::ranges::max(runs, {}, &Measurement::peakBytes).peakBytes},
          {"bytes_read", runs.back().bytesRead},
          {"bytes_written", runs.back().bytesWritten}};
}

/// Adds up the copies of each step.
Settings rowsOfSteps(const Settings &profile) {
  std::vector<Settings> steps;
  for (const Settings &node : profile.items()) {
    const std::string &name = node["step"].text();
    if (name.empty())
      continue;
    auto step = std::ranges::find_if(steps, [&](const Settings &known) { return known["step"].text() == name; });
    if (step == steps.end())
      step = steps.insert(step, Settings{{"step", name}});
    for (std::string_view counter : {"read", "written", "rejected"})
      step->set(counter, (*step)[counter].integer() + node[counter].integer());
  }
  Settings list;
  for (const Settings &step : steps)
    list.push(step);
  return list;
}

Settings timeOfNodes(const Settings &profile) {
  std::vector<Settings> nodes = profile.items();
  std::ranges::stable_sort(nodes, std::greater(), [](const Settings &node) { return node["nanoseconds"].integer(); });
  Settings list;
  for (const Settings &node : nodes)
    if (!node["steps"].items().empty() || !node["operator"].text().empty())
      list.push({{"operator", node["operator"].text().empty() ? "generated code" : node["operator"].text()},
                 {"steps", node["steps"]},
                 {"ns", node["nanoseconds"]}});
  return list;
}

} // namespace

int bench(rt::Arguments &arguments) {
  BenchOptions options;
  const CommandLine command(arguments, [&] { return options.takeFrom(arguments); });
  const ScratchFolder folder;
  const std::string plain = folder.path() + "/plain";
  const auto withOptions = [&](std::vector<std::string> words) {
    words.insert(words.end(), command.runArguments.begin(), command.runArguments.end());
    return words;
  };
  const auto build = [&](const std::string &executable, std::vector<std::string> flags) {
    flags.insert(flags.begin(), {compilerPath(), "build", command.file, "-o", executable});
    return measure(withOptions(std::move(flags)), "the compiler");
  };
  const auto run = [&](std::vector<std::string> words) {
    const ScratchFolder outputs;
    words.insert(words.end(), {"--scratch", outputs.path()});
    return measure(withOptions(std::move(words)), "the transformation");
  };

  const Measurement compiling = options.allowChanges ? build(plain, {}) : build(plain, {"--refuse-changes"});
  std::vector<Measurement> ours, theirs;
  for (int64_t round = -options.warmUps; round < options.runs; ++round) {
    if (round == 0) {
      ours.clear();
      theirs.clear();
    }
    ours.push_back(run({plain}));
    if (!options.against.empty()) {
      const ScratchFolder outputs;
      setenv("KTRC_SCRATCH", outputs.path().c_str(), true);
      theirs.push_back(measure({"/bin/sh", "-c", options.against}, "the other command"));
    }
  }
  run({plain, "--profile", plain + ".profile"});
  const Settings profile = Settings::parse(rt::readFile(plain + ".profile"));
  Settings report{{"file", command.file},
                  {"compile_ns", nanoseconds(compiling.seconds)},
                  {"ktrc", summarise(ours)},
                  {"steps", rowsOfSteps(profile)},
                  {"time", timeOfNodes(profile)}};
  if (!theirs.empty())
    report.set("against", summarise(theirs).set("command", options.against));
  std::fputs((options.json ? report.json() + "\n" : describeBench(report)).c_str(), stdout);
  return rt::Success;
}

} // namespace ktrc::driver
