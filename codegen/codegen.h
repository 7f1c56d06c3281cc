#pragma once

#include "ir/module.h"

namespace ktrc::codegen {

enum class Listing : uint8_t { Plan, Llvm, Assembly };

/// `libraryFolder` holds the runtime's archive and bitcode. The module's mappings must have been inlined.
std::string makeListing(const ir::Module &module, Listing listing, const std::string &libraryFolder);
void makeExecutable(const ir::Module &module, const std::string &path, const std::string &libraryFolder);

} // namespace ktrc::codegen
