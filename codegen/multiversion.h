#pragma once

namespace llvm {
class Module;
}

namespace ktrc::codegen {

/// Gives each kernel of an optimised module a twin for x86-64-v3, which it calls on a processor that has AVX2 and BMI2.
void addModernTwins(llvm::Module &module);
/// In place of twins, at half the cost: gives each kernel the form that this processor would choose.
void targetThisMachine(llvm::Module &module);

} // namespace ktrc::codegen
