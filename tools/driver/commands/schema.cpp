#include "frontend/compilation.h"
#include "runtime/base/files.h"
#include "tools/driver/commands.h"

#include <cstdio>

namespace ktrc::driver {

static int schema(rt::Arguments &arguments) {
  const CommandLine command(arguments);
  frontend::Compilation compilation(command.options.inputs, {});
  compilation.ignoresSnapshots = true;
  compilation.lower(command.file);
  int code = rt::Success;
  for (const ir::Diagnostic &diagnostic : compilation.diagnostics) {
    std::fputs(diagnostic.render().c_str(), stderr);
    if (diagnostic.severity == ir::Diagnostic::Error && code == rt::Success)
      code = diagnostic.code;
  }
  if (code != rt::Success)
    return code;
  for (const auto &[path, snapshot] : compilation.described) {
    rt::replaceFile(path, snapshot.print(0) + "\n");
    std::printf("wrote %s\n", path.c_str());
  }
  if (compilation.described.empty())
    std::puts("no step needs a database's columns");
  return rt::Success;
}

[[maybe_unused]] static const bool registered =
    registerCommand({"schema", schema, "FILE", "save the columns of its queries, so that a build needs no database",
                     "ktrc schema orders.ktr -DDB_HOST=localhost"});

} // namespace ktrc::driver
