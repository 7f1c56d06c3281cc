#include "tools/driver/command_line.h"

#include "tools/driver/installation.h"

#include <cstdio>

namespace ktrc::driver {

/// These options are other ways to set a variable, and so reach whatever compiles a part of the program later.
static bool takeCompilerOption(rt::Arguments &arguments, CommandLine &command) {
  for (auto [option, variable] : {std::pair("--plugin-path", "KTRC_PLUGIN_PATH"), {"--rules", "KTRC_IMPORT_RULES"}})
    if (const std::optional<std::string> path = arguments.takeOption(option)) {
      std::string &value = command.options.inputs.properties[variable];
      value = value.empty() || option == std::string_view("--rules") ? *path : rt::cat(value, ":", *path);
      command.runArguments.push_back(rt::cat("-D", variable, "=", value));
      return true;
    }
  return false;
}

CommandLine::CommandLine(rt::Arguments &arguments, const std::function<bool()> &takeOwn, Form form) {
  try {
    while (!arguments.empty()) {
      rt::Arguments before = arguments;
      if (options.takeFrom(arguments))
        while (before.left() > arguments.left())
          runArguments.push_back(before.take(""));
      else if (takeCompilerOption(arguments, *this) || (takeOwn && takeOwn()))
        continue;
      else if (form != WithoutFile && file.empty() && (arguments.peek() == "-" || !arguments.peek().starts_with('-')))
        file = arguments.take("");
      else if (form != WithFileAndArguments || !options.takePositional(arguments))
        throw rt::Error("unexpected argument ", rt::quote(arguments.peek()));
    }
    if (form != WithoutFile && file.empty())
      throw rt::Error("missing the file");
  } catch (const rt::Error &error) {
    throw UsageError(error.what());
  }
  options.inputs.loadDefaults();
}

std::vector<std::string> CommandLine::tappedSteps() const {
  std::vector<std::string> steps;
  for (const auto &[step, path] : options.taps)
    steps.push_back(step);
  return steps;
}

void CommandLine::runAs(const std::string &executable) const {
  std::vector<std::string> words = runArguments;
  words.emplace_back("--");
  words.insert(words.end(), options.arguments.begin(), options.arguments.end());
  become(executable, words);
}

bool asksForHelp(rt::Arguments arguments) {
  while (!arguments.empty())
    if (const std::string word = arguments.take(""); word == "--help" || word == "-h")
      return true;
  return false;
}

int guardedMain(const std::function<int()> &body) {
  try {
    return body();
  } catch (const UsageError &error) {
    std::fprintf(stderr, "ktrc: error: %s; try ktrc --help\n", error.what());
    return rt::Usage;
  } catch (const rt::Error &error) {
    std::fprintf(stderr, "ktrc: error: %s\n", error.what());
  } catch (const std::exception &error) {
    std::fprintf(stderr, "ktrc: internal error: %s\n", error.what());
  }
  return rt::UnexpectedError;
}

} // namespace ktrc::driver
