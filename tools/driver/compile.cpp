#include "tools/driver/compile.h"

#include "ir/external_code.h"
#include "ir/parser.h"
#include "ir/passes/passes.h"
#include "ir/printer.h"
#include "runtime/engine/log.h"
#include "tools/driver/installation.h"

#include <cstdio>

namespace ktrc::driver {

void logCompilerErrors(const rt::RunOptions &options, std::string_view messages) {
  rt::Log log(options);
  log.leaveConsole();
  log.write(rt::Log::Diagnostic, rt::LogLevel::Error, "ktrc", messages);
}

bool takePasses(rt::Arguments &arguments, std::vector<std::string> &passes) {
  const std::optional<std::string> list = arguments.takeOption("--passes");
  if (list) {
    const std::vector<std::string_view> names = rt::split(*list, ',');
    passes.assign(names.begin(), names.end());
    std::erase_if(passes, [](const std::string &name) { return name.empty() || name == "none"; });
  }
  return list.has_value();
}

Compiled finish(frontend::Compilation &compilation, const std::vector<std::string> &passes) {
  std::string messages;
  for (const ir::Diagnostic &diagnostic : compilation.diagnostics)
    messages += diagnostic.render();
  std::fputs(messages.c_str(), stderr);
  for (const ir::Diagnostic &diagnostic : compilation.diagnostics)
    if (diagnostic.severity == ir::Diagnostic::Error)
      throw CompileFailed{diagnostic.code, messages};
  ir::runPasses(compilation.module, passes);
  return {std::move(compilation.module),        std::move(compilation.files),
          std::move(compilation.boundNames),    messages,
          std::move(compilation.changingSteps), compilation.isReusable};
}

Compiled compile(frontend::Compilation &compilation, const std::string &file, const std::vector<std::string> &passes) {
  if (file.ends_with(".ir"))
    compilation.module = ir::parse(file, compilation.read(file));
  else
    compilation.lower(file);
  return finish(compilation, passes);
}

Compiled compile(const CommandLine &command, const std::vector<std::string> &passes, bool countsRows) {
  frontend::Compilation compilation(command.options.inputs, command.tappedSteps());
  compilation.countsRows = countsRows;
  return compile(compilation, command.file, passes);
}

std::string keep(const Cache &cache, const Compiled &compiled, codegen::Product product) {
  const auto link = [&](const std::string &path) {
    codegen::makeExecutable(compiled.module, path, libraryFolder(), product, true);
  };
  return compiled.isReusable
             ? cache.store(compiled.files, compiled.boundNames, compiled.warnings, link)
             : cache.storeByContent(ir::print(compiled.module) + rt::join(ir::externalBitcode(), ""), link);
}

} // namespace ktrc::driver
