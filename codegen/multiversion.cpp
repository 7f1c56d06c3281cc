#include "codegen/multiversion.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

extern "C" bool ktrc_has_avx2();

namespace ktrc::codegen {

using namespace llvm;

static constexpr const char *modernFeatures = "+avx2,+bmi,+bmi2,+lzcnt";

static std::vector<Function *> kernelsOf(Module &module) {
  std::vector<Function *> kernels;
  for (Function &function : module)
    if (function.getName().starts_with("after ") && function.size() > 1)
      kernels.push_back(&function);
  return kernels;
}

void targetThisMachine(Module &module) {
  if (ktrc_has_avx2())
    for (Function *kernel : kernelsOf(module))
      kernel->addFnAttr("target-features", modernFeatures);
}

void addModernTwins(Module &module) {
  // A twin doubles the time to make machine code, which a very large program cannot spare.
  constexpr unsigned mostInstructions = 40'000;
  if (module.getInstructionCount() > mostInstructions)
    return;
  IRBuilder<> ir(module.getContext());
  const FunctionCallee isModern = module.getOrInsertFunction("ktrc_has_avx2", ir.getInt1Ty());
  for (Function *kernel : kernelsOf(module)) {
    ValueToValueMapTy copies;
    Function *twin = CloneFunction(kernel, copies);
    twin->addFnAttr("target-features", modernFeatures);

    BasicBlock &entry = kernel->getEntryBlock();
    BasicBlock *baseline = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
    BasicBlock *modern = BasicBlock::Create(module.getContext(), "modern", kernel);
    entry.getTerminator()->eraseFromParent();
    ir.SetInsertPoint(&entry);
    ir.CreateCondBr(ir.CreateCall(isModern), modern, baseline);
    ir.SetInsertPoint(modern);
    ir.CreateRet(ir.CreateCall(twin, kernel->getArg(0)));
  }
}

} // namespace ktrc::codegen
