#pragma once

#include "codegen/codegen.h"

#include <string>
#include <vector>

namespace ktrc::codegen {

/// Links an object file's bytes with the runtime and the C++ library in `libraryFolder`, using lld in this process.
void link(const std::string &object, Product product, const std::vector<std::string> &neededSymbols,
          const std::string &libraryFolder, const std::string &path);

} // namespace ktrc::codegen
