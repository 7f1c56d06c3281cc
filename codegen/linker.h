#pragma once

#include <string>
#include <vector>

namespace ktrc::codegen {

/// Links an object file's bytes with the runtime's archive, using lld in this process.
void linkExecutable(const std::string &object, const std::vector<std::string> &neededSymbols,
                    const std::string &runtimeArchive, const std::string &path);

} // namespace ktrc::codegen
