// `ktrc`, also under the names of `pan` and `kitchen`: runs cached executables and benchmarks itself, and hands all
// else to the compiler.
#include "runtime/base/files.h"
#include "runtime/base/version.h"
#include "tools/driver/bench.h"
#include "tools/driver/guest_request.h"
#include "tools/driver/installation.h"
#include "tools/driver/pan.h"

#include <cstdio>

using namespace ktrc;
using namespace ktrc::driver;

static void printVersion() { std::puts(rt::cat("ktrc ", rt::version).c_str()); }

int main(int count, char **words) {
  std::vector<char *> all(words, words + count);
  const std::string program = rt::baseName(words[0]);
  std::string stem = program.substr(0, program.find('.'));
  if (stem == "pan" || stem == "kitchen")
    all.insert(all.begin() + 1, stem.data());
  return guardedMain([&]() -> int {
    rt::Arguments arguments(static_cast<int>(all.size()), all.data());
    if (arguments.takeFlag("--version"))
      return printVersion(), rt::Success;
    if (asksForHelp(arguments))
      become(compilerPath(), {all.begin() + 1, all.end()});
    if (arguments.takeFlag("run")) {
      setenv("KTRC_COMMAND", launcherPath().c_str(), true);
      const CommandLine command(arguments, {}, CommandLine::WithFileAndArguments);
      if (const std::optional<std::string> executable = Cache(command).find())
        command.runAs(*executable);
    } else if (arguments.takeFlag("pan") || arguments.takeFlag("kitchen")) {
      const PanCommand pan(arguments);
      if (pan.command.options.showsVersion)
        return printVersion(), rt::VersionShown;
      if (!pan.needsRepository())
        pan.run();
    } else if (arguments.takeFlag("guest")) {
      const GuestRequest request;
      if (const std::optional<std::string> library = request.cache.find())
        return request.answer(*library, {});
    } else if (arguments.takeFlag("bench")) {
      return bench(arguments);
    }
    become(compilerPath(), {all.begin() + 1, all.end()});
  });
}
