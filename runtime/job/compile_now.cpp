// A host's way to the compiler. The request goes to `ktrc guest` as its standard input and the answer is its standard
// output, so that no variable's value is on a command line or a disk.
#include "runtime/io/process.h"
#include "runtime/job/library.h"

#include <dlfcn.h>

namespace ktrc::rt {

static Settings askCompiler(const Settings &request) {
  const char *ktrc = std::getenv("KTRC_COMMAND");
  if (!ktrc)
    throw Error("this executable comes from the cache, and only ktrc run can start it");
  std::string answer, diagnostics;
  if (runProcess({.words = {ktrc, "guest"}, .environment = wholeEnvironment(), .input = request.print()},
                 [&](Channel from, Text bytes) { (from == Channel::Output ? answer : diagnostics) += bytes; }) != 0)
    throw Error("cannot compile ", quote(request["call"]["name"].text()), ":\n", trimmed(diagnostics));
  return Settings::parse(answer).set("warnings", diagnostics);
}

extern "C" void ktrc_compile_now(const Settings &request, Unit &unit) {
  const Settings answer = askCompiler(request);
  // A library stays loaded, as result rows and open connections may outlive its run. The caller holds a lock.
  static auto &plans = *new std::map<std::string, Plan>;
  const std::string &path = answer["library"].text();
  void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void *program = library ? dlsym(library, "ktrc_program") : nullptr;
  if (!program)
    throw Error("cannot load ", quote(path), ": ", dlerror());
  unit.plan = &plans.try_emplace(path, *reinterpret_cast<const Program *(*)()>(program)()).first->second;
  unit.warnings = answer["warnings"].text();
  for (const std::string &name : answer["secrets"].keys())
    unit.secrets[name] = answer["secrets"][name].text();
}

} // namespace ktrc::rt
