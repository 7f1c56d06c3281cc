// From an LLVM module to machine code.
#pragma once

#include <string>

namespace llvm {
class Module;
}

namespace ktrc::codegen {

void optimise(llvm::Module &module);
std::string printLlvm(llvm::Module &module);
std::string printAssembly(llvm::Module &module);
std::string makeObjectFile(llvm::Module &module, bool isPositionIndependent);

} // namespace ktrc::codegen
