#include "tools/driver/compile.h"

#include "frontend/compilation.h"
#include "ir/parser.h"
#include "ir/passes/passes.h"

#include <cstdio>

namespace ktrc::driver {

Compiled compile(const CommandLine &command, const std::vector<std::string> &passes, bool countsRows) {
  frontend::Compilation compilation(command.options.inputs, command.tappedSteps());
  compilation.countsRows = countsRows;
  if (command.file.ends_with(".ir"))
    compilation.module = ir::parse(command.file, compilation.read(command.file));
  else
    compilation.lower(command.file);
  std::string messages;
  for (const ir::Diagnostic &diagnostic : compilation.diagnostics)
    messages += diagnostic.render();
  std::fputs(messages.c_str(), stderr);
  for (const ir::Diagnostic &diagnostic : compilation.diagnostics)
    if (diagnostic.severity == ir::Diagnostic::Error)
      throw CompileFailed{diagnostic.code};
  ir::runPasses(compilation.module, passes);
  return {std::move(compilation.module),        std::move(compilation.files),
          std::move(compilation.boundNames),    messages,
          std::move(compilation.changingSteps), compilation.isReusable};
}

} // namespace ktrc::driver
