#include "tools/plugin/compile.h"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>

#include <llvm-c/Target.h>

namespace ktrc::scan {
namespace {

class ModuleTaker : public clang::EmitLLVMOnlyAction {
public:
  ModuleTaker(llvm::LLVMContext &context, std::unique_ptr<llvm::Module> &module)
      : EmitLLVMOnlyAction(&context), module_(module) {}

  void EndSourceFileAction() override {
    EmitLLVMOnlyAction::EndSourceFileAction();
    module_ = takeModule();
  }

private:
  std::unique_ptr<llvm::Module> &module_;
};

/// So that two plugins may use one name, and neither can displace a name of the runtime.
void hideOwnNames(llvm::Module &module) {
  for (llvm::GlobalValue &value : module.global_values()) {
    if (value.isDeclarationForLinker() || value.hasAppendingLinkage() || value.getName() == "main" ||
        value.getName().starts_with("ktrc_"))
      continue;
    if (auto *object = llvm::dyn_cast<llvm::GlobalObject>(&value))
      object->setComdat(nullptr);
    // The name of a variable that has a constructor is still that of a section group.
    if (llvm::isa<llvm::GlobalVariable>(value) && !value.hasLocalLinkage())
      value.setName("plugin." + value.getName().str());
    value.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
}

} // namespace

bool compile(const std::string &path, const std::string &code, const std::vector<std::string> &flags,
             const std::function<void(llvm::Module &)> &use) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module;
  if (!clang::tooling::runToolOnCodeWithArgs(std::make_unique<ModuleTaker>(context, module), code, flags, path) ||
      !module)
    return false;
  hideOwnNames(*module);
  use(*module);
  return true;
}

std::string bitcodeOf(llvm::Module &module) {
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  llvm::WriteBitcodeToFile(module, out);
  return bytes;
}

} // namespace ktrc::scan
