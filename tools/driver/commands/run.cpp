#include "codegen/codegen.h"
#include "ir/passes/passes.h"
#include "tools/driver/cache.h"
#include "tools/driver/commands.h"
#include "tools/driver/compile.h"
#include "tools/driver/installation.h"

namespace ktrc::driver {

/// The launcher has already looked in the cache.
static int run(rt::Arguments &arguments) {
  const CommandLine command(arguments);
  const Compiled compiled = compile(command, ir::defaultPasses());
  Cache(command).storeAndRun(
      compiled.files, compiled.boundNames, compiled.warnings, compiled.isReusable,
      [&](const std::string &path) { codegen::makeExecutable(compiled.module, path, libraryFolder()); });
}

[[maybe_unused]] static const bool registered =
    registerCommand({"run", run, "FILE [--tap STEP OUT.jsonl]... [--threads N] [--memory SIZE]",
                     "compile, unless the cache has the executable, and run"});

} // namespace ktrc::driver
