// Uses LLVM's C interface, which compiles in a second where the pass builder's headers take half a minute.
#include "codegen/backend.h"

#include <llvm/Target/TargetMachine.h>

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <memory>
#include <stdexcept>

namespace ktrc::codegen {

static LLVMModuleRef handle(llvm::Module &module) { return reinterpret_cast<LLVMModuleRef>(&module); }

static std::string takeMessage(char *message) {
  const std::unique_ptr<char, void (*)(char *)> owner(message, LLVMDisposeMessage);
  return message;
}

static auto targetMachine(llvm::Module &module, LLVMRelocMode placement = LLVMRelocStatic) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMInitializeX86AsmParser();
  std::unique_ptr<LLVMOpaqueTargetMachine, void (*)(LLVMTargetMachineRef)> machine(
      LLVMCreateTargetMachine(LLVMGetTargetFromName("x86-64"), LLVMGetTarget(handle(module)), "x86-64-v2", "",
                              LLVMCodeGenLevelDefault, placement, LLVMCodeModelSmall),
      LLVMDisposeTargetMachine);
  // Or a plugin's static constructors would go to .ctors, which nothing runs. The C interface has no word for this.
  reinterpret_cast<llvm::TargetMachine *>(machine.get())->Options.UseInitArray = true;
  return machine;
}

void optimise(llvm::Module &module) {
  if (char *problem = nullptr; LLVMVerifyModule(handle(module), LLVMReturnStatusAction, &problem))
    throw std::logic_error("the generated code is invalid: " + takeMessage(problem));
  else
    LLVMDisposeMessage(problem);
  const std::unique_ptr<LLVMOpaquePassBuilderOptions, void (*)(LLVMPassBuilderOptionsRef)> options(
      LLVMCreatePassBuilderOptions(), LLVMDisposePassBuilderOptions);
  LLVMPassBuilderOptionsSetLoopVectorization(options.get(), false);
  LLVMPassBuilderOptionsSetSLPVectorization(options.get(), false);
  if (LLVMErrorRef error = LLVMRunPasses(handle(module), "default<O2>", targetMachine(module).get(), options.get()))
    throw std::logic_error(LLVMGetErrorMessage(error));
}

std::string printLlvm(llvm::Module &module) { return takeMessage(LLVMPrintModuleToString(handle(module))); }

static std::string generate(llvm::Module &module, LLVMCodeGenFileType form, LLVMRelocMode placement) {
  char *problem = nullptr;
  LLVMMemoryBufferRef buffer = nullptr;
  if (LLVMTargetMachineEmitToMemoryBuffer(targetMachine(module, placement).get(), handle(module), form, &problem,
                                          &buffer))
    throw std::logic_error(takeMessage(problem));
  std::string bytes(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
  LLVMDisposeMemoryBuffer(buffer);
  return bytes;
}

std::string printAssembly(llvm::Module &module) { return generate(module, LLVMAssemblyFile, LLVMRelocStatic); }
std::string makeObjectFile(llvm::Module &module, bool isPositionIndependent) {
  return generate(module, LLVMObjectFile, isPositionIndependent ? LLVMRelocPIC : LLVMRelocStatic);
}

} // namespace ktrc::codegen
