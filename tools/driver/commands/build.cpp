#include "codegen/codegen.h"
#include "ir/passes/passes.h"
#include "ir/printer.h"
#include "runtime/base/files.h"
#include "tools/driver/commands.h"
#include "tools/driver/compile.h"
#include "tools/driver/installation.h"

#include <algorithm>
#include <unistd.h>

namespace ktrc::driver {

static int build(rt::Arguments &arguments) {
  const std::map<std::string, codegen::Listing> listings = {
      {"plan", codegen::Listing::Plan}, {"llvm", codegen::Listing::Llvm}, {"asm", codegen::Listing::Assembly}};
  std::optional<std::string> output, form;
  std::vector<std::string> passes = ir::defaultPasses();
  bool refusesChanges = false;
  const CommandLine command(arguments, [&] {
    return takeOption(arguments, "-o", output) || takeOption(arguments, "--emit", form) ||
           takePasses(arguments, passes) || takeFlag(arguments, "--refuse-changes", refusesChanges);
  });
  if (form && form != "ir" && !listings.contains(*form))
    throw UsageError("--emit takes ir, plan, llvm or asm, not ", rt::quote(*form));
  if (command.file == "-" && !form && !output)
    throw UsageError("standard input has no name for the executable; give one with -o");
  if (const std::string name = rt::baseName(command.file); !form && !output)
    output = name.substr(0, name.rfind('.'));

  // Code generation knows no mappings.
  if (!std::ranges::contains(passes, "inline-mappings"))
    passes.insert(passes.begin(), "inline-mappings");
  const Compiled compiled = compile(command, passes, form != "ir");
  if (refusesChanges && !compiled.changingSteps.empty())
    throw rt::Error("step ", rt::quote(compiled.changingSteps.front()),
                    " changes a database, a service or other files; ktrc bench repeats that only with --allow-changes");
  for (const auto &[source, bytes] : compiled.files)
    if (output && source != "-" && rt::absolutePath(*output) == rt::absolutePath(source))
      throw UsageError("the output would replace the source file ", rt::quote(source));
  if (!form) {
    codegen::makeExecutable(compiled.module, *output, libraryFolder());
    return rt::Success;
  }
  const std::string text =
      form == "ir" ? ir::print(compiled.module) : makeListing(compiled.module, listings.at(*form), libraryFolder());
  output &&output != "-" ? rt::replaceFile(*output, text) : rt::writeAll(STDOUT_FILENO, text, "standard output");
  return rt::Success;
}

[[maybe_unused]] static const bool registered =
    registerCommand({"build", build, "FILE [-o OUTPUT] [--emit ir|plan|llvm|asm] [--passes LIST]",
                     "make an executable, or print a stage of its making",
                     "ktrc build orders.ktr -o orders && ./orders -param:DAY=2024-05-01\n"
                     "ktrc build orders.ktr --emit llvm"});

} // namespace ktrc::driver
