#pragma once

#include "ir/module.h"

namespace ktrc::ir {

void inlineMappings(Module &module);
void foldConstants(Module &module);
void hoistCounts(Module &module);
void pruneFields(Module &module);
void pushFilters(Module &module);
void mergeMaps(Module &module);

/// The names of all passes, in the order in which a build runs them.
std::vector<std::string> defaultPasses();
/// Runs the passes, and verifies after each. An unknown name is an rt::Error.
void runPasses(Module &module, const std::vector<std::string> &names);

} // namespace ktrc::ir
