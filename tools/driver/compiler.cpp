// The program behind `ktrc` for every command that needs the compiler.
#include "ir/diagnostics.h"
#include "tools/driver/commands.h"
#include "tools/driver/compile.h"

#include <cstdio>

namespace ktrc::driver {

static std::map<std::string, Command> &commands() {
  static std::map<std::string, Command> byName;
  return byName;
}

bool registerCommand(Command command) { return commands().emplace(command.name, command).second; }

static int printHelp() {
  std::string text = "ktrc compiles Pentaho Data Integration (Kettle) files to native executables.\n\n";
  for (const auto &[name, command] : commands())
    if (!command.summary.empty())
      text += rt::cat("  ktrc ", name, " ", command.synopsis, "\n      ", command.summary, "\n");
  std::printf("%s  ktrc bench FILE [--runs N] [--warmup N] [--against COMMAND] [--json] [--allow-changes]\n"
              "      time repeated runs, and show where the rows and the time go\n"
              "\nEach command takes:\n"
              "  --plugin-path DIR  look for plugins there first\n"
              "  --rules FILE       apply these import rules\n"
              "\nEach command, and each executable, also takes:\n"
              "  -param:NAME=VALUE  set a named parameter\n"
              "  -DNAME=VALUE       set a variable\n",
              text.c_str());
  return rt::Success;
}

static int dispatch(rt::Arguments arguments) {
  if (arguments.empty())
    return printHelp(), rt::Usage;
  const std::string name = arguments.take("");
  if (name == "--help" || name == "-h" || name == "help" || arguments.takeFlag("--help"))
    return printHelp();
  if (!commands().contains(name)) {
    std::vector<std::string> names;
    for (const auto &[known, command] : commands())
      names.push_back(known);
    throw UsageError("there is no command ", rt::quote(name), ir::suggestion(name, names));
  }
  try {
    return commands()[name].run(arguments);
  } catch (const ir::CompileError &error) {
    std::fputs(error.diagnostic.render().c_str(), stderr);
    return error.diagnostic.code;
  } catch (const CompileFailed &failure) {
    return failure.code;
  }
}

} // namespace ktrc::driver

int main(int count, char **words) {
  return ktrc::driver::guardedMain([&] { return ktrc::driver::dispatch({count, words}); });
}
