#pragma once

namespace llvm {
class Module;
}

namespace ktrc::codegen {

/// Gives each kernel of an optimised module a twin for x86-64-v3, which it calls on a processor that has AVX2 and BMI2.
void addModernTwins(llvm::Module &module);

} // namespace ktrc::codegen
