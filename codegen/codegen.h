#pragma once

#include "ir/module.h"

namespace ktrc::codegen {

enum class Listing : uint8_t { Plan, Llvm, Assembly };

enum class Product : uint8_t {
  /// An executable that holds all that it runs.
  Whole,
  /// An executable that has ktrc compile a file when it is reached.
  Host,
  /// Such a file, as a shared object for a host to load.
  Guest,
};

/// `libraryFolder` holds the runtime's archive and bitcode. The module's mappings must have been inlined.
std::string makeListing(const ir::Module &module, Listing listing, const std::string &libraryFolder);
void makeExecutable(const ir::Module &module, const std::string &path, const std::string &libraryFolder,
                    Product product = Product::Whole, bool staysOnThisMachine = false);

} // namespace ktrc::codegen
