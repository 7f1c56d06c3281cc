#include "ir/passes/passes.h"
#include "ir/printer.h"
#include "runtime/base/files.h"
#include "tools/driver/commands.h"
#include "tools/driver/compile.h"

#include <unistd.h>

namespace ktrc::driver {

static int printIr(rt::Arguments &arguments) {
  std::vector<std::string> passes = ir::defaultPasses();
  const CommandLine command(arguments, [&] { return takePasses(arguments, passes); });
  rt::writeAll(STDOUT_FILENO, ir::print(compile(command, passes).module), "standard output");
  return rt::Success;
}

[[maybe_unused]] static const bool registered = registerCommand(
    {"ir", printIr, "FILE [--passes LIST]", "print the dataflow IR after all passes, or those listed, or none",
     "ktrc ir orders.ktr\n"
     "ktrc ir orders.ktr --passes inline-mappings,fold-constants"});

} // namespace ktrc::driver
