#include "ir/passes/passes.h"

#include "ir/diagnostics.h"
#include "ir/verifier.h"

#include <algorithm>

namespace ktrc::ir {

namespace {
struct Pass {
  std::string_view name;
  void (*run)(Module &);
};
constexpr Pass passes[] = {
    {"inline-mappings", inlineMappings}, {"fold-constants", foldConstants}, {"hoist-counts", hoistCounts},
    {"prune-fields", pruneFields},       {"push-filters", pushFilters},     {"merge-maps", mergeMaps},
};
} // namespace

std::vector<std::string> defaultPasses() {
  std::vector<std::string> names;
  for (const Pass &pass : passes)
    names.emplace_back(pass.name);
  return names;
}

void runPasses(Module &module, const std::vector<std::string> &names) {
  verify(module);
  for (const std::string &name : names) {
    const Pass *pass =
        std::find_if(std::begin(passes), std::end(passes), [&](const Pass &p) { return p.name == name; });
    if (pass == std::end(passes))
      throw rt::Error("there is no pass ", rt::quote(name), suggestion(name, defaultPasses()));
    pass->run(module);
    verify(module);
  }
  for (Module &part : module.parts)
    runPasses(part, names);
}

} // namespace ktrc::ir
