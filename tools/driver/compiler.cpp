// The program behind `ktrc` for every command that needs the compiler.
#include "ir/diagnostics.h"
#include "tools/driver/commands.h"
#include "tools/driver/compile.h"

#include <cstdio>

namespace ktrc::driver {

static std::map<std::string, Command> &registry() {
  static std::map<std::string, Command> byName;
  return byName;
}

bool registerCommand(Command command) { return registry().emplace(command.name, command).second; }

std::map<std::string, Command> commands() {
  std::map<std::string, Command> listed = registry();
  std::erase_if(listed, [](const auto &entry) { return entry.second.summary.empty(); });
  return listed;
}

const Command &findCommand(const std::string &name) {
  if (registry().contains(name))
    return registry().at(name);
  if (name.ends_with(".ktr") || name.ends_with(".kjb"))
    throw UsageError("a command comes before the file, as in `ktrc run ", name, "`");
  std::vector<std::string> names;
  for (const auto &[known, command] : commands())
    names.push_back(known);
  throw UsageError("there is no command ", rt::quote(name), ir::suggestion(name, names));
}

static int dispatch(rt::Arguments arguments) {
  if (arguments.empty())
    return printHelp(""), rt::Usage;
  const bool explains = asksForHelp(arguments);
  const std::string name = arguments.take("");
  if (explains)
    return printHelp(name.starts_with('-') ? "" : name);
  try {
    return findCommand(name).run(arguments);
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
