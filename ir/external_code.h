// Scalar functions and other code that the runtime does not have: what the plugins in use bring.
#pragma once

#include "ir/functions.h"

namespace ktrc::ir {

/// Adds to the table of functions, for the rest of the process. Bitcode must define the symbols that tools/scan would.
void defineExternalFunction(const std::string &name, Type result, unsigned traits, std::vector<Parameter> parameters);
/// Null if there is none of that name.
const Function *findExternalFunction(std::string_view name);

/// The LLVM modules to link with the generated code, in the order in which they were added.
std::vector<std::string> &externalBitcode();

} // namespace ktrc::ir
