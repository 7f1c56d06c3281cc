#pragma once

#include <functional>
#include <string>
#include <vector>

namespace llvm {
class Module;
}

namespace ktrc::scan {

/// Compiles `code` as if it were the file at `path`, with Clang in this process, and hands the module to `use`. Only
/// `main` and the names that start with `ktrc_` are visible outside it. False if Clang reported an error.
bool compile(const std::string &path, const std::string &code, const std::vector<std::string> &flags,
             const std::function<void(llvm::Module &)> &use);
std::string bitcodeOf(llvm::Module &module);

} // namespace ktrc::scan
