#pragma once

#include "codegen/codegen.h"

#include <string>
#include <vector>

namespace ktrc::codegen {

/// Links an object file's bytes with the runtime's archive, using lld in this process.
void link(const std::string &object, Product product, const std::vector<std::string> &neededSymbols,
          const std::string &runtimeArchive, const std::string &path);

} // namespace ktrc::codegen
