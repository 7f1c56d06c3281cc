// `ktrc`: runs cached executables and benchmarks itself, and hands all else to the compiler.
#include "tools/driver/bench.h"
#include "tools/driver/guest_request.h"
#include "tools/driver/installation.h"

#include <cstdio>

using namespace ktrc;
using namespace ktrc::driver;

int main(int count, char **words) {
  return guardedMain([&]() -> int {
    rt::Arguments arguments(count, words);
    if (arguments.takeFlag("--version"))
      return std::puts("ktrc " KTRC_VERSION), rt::Success;
    if (asksForHelp(arguments))
      become(compilerPath(), {words + 1, words + count});
    if (arguments.takeFlag("run")) {
      setenv("KTRC_COMMAND", launcherPath().c_str(), true);
      const CommandLine command(arguments);
      if (const std::optional<std::string> executable = Cache(command).find())
        become(*executable, command.runArguments);
    } else if (arguments.takeFlag("guest")) {
      const GuestRequest request;
      if (const std::optional<std::string> library = request.cache.find())
        return request.answer(*library, {});
    } else if (arguments.takeFlag("bench")) {
      return bench(arguments);
    }
    become(compilerPath(), {words + 1, words + count});
  });
}
