#include "codegen/builder.h"

#include "ir/external_code.h"
#include "runtime/base/error.h"
#include "runtime/value/text_builder.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

namespace ktrc::codegen {

using namespace llvm;

struct Builder::State {
  LLVMContext context;
  std::unique_ptr<Module> helpers;
  Module module{"ktrc", context};
  IRBuilder<> ir{context};
  StringMap<Reg> constants;
  /// Past this many inlined calls, compile time grows faster than the code gets better.
  static constexpr int mostInlined = 400;
  int inliningLeft = mostInlined;

  Type *type(Machine machine) {
    Type *const types[] = {ir.getInt1Ty(),  ir.getInt8Ty(),   ir.getInt32Ty(),
                           ir.getInt64Ty(), ir.getDoubleTy(), ir.getPtrTy()};
    return types[static_cast<int>(machine)];
  }

  Reg constant(Constant *content) {
    auto *global = new GlobalVariable(module, content->getType(), true, GlobalValue::PrivateLinkage, content);
    global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    global->setAlignment(Align(16));
    return global;
  }

  Function *define(const std::string &name, Type *result, ArrayRef<Type *> parameters) {
    auto *function =
        Function::Create(FunctionType::get(result, parameters, false), GlobalValue::ExternalLinkage, name, module);
    // The runtime's exceptions pass through generated code.
    function->setUWTableKind(UWTableKind::Sync);
    function->addFnAttr("tune-cpu", "generic");
    ir.SetInsertPoint(BasicBlock::Create(context, "entry", function));
    return function;
  }

  Reg call(const std::string &name, FunctionType *signature, const std::vector<Reg> &arguments, bool inlined) {
    CallInst *call = ir.CreateCall(module.getOrInsertFunction(name, signature), arguments);
    if (inlined)
      call->addFnAttr(Attribute::AlwaysInline);
    return call;
  }
};

Builder::Builder(const std::string &helpers) : state_(std::make_unique<State>()) {
  SMDiagnostic problem;
  state_->helpers = getLazyIRFileModule(helpers, problem, state_->context);
  if (!state_->helpers)
    throw rt::Error("cannot read ", rt::quote(helpers), ": ", problem.getMessage().str());
  // The linker always takes this table, and with it every scalar function, used or not.
  if (GlobalVariable *annotations = state_->helpers->getNamedGlobal("llvm.global.annotations"))
    annotations->eraseFromParent();
  state_->module.setTargetTriple(state_->helpers->getTargetTriple());
  state_->module.setDataLayout(state_->helpers->getDataLayout());
}

Builder::~Builder() = default;

Reg Builder::flag(bool value) { return state_->ir.getInt1(value); }
Reg Builder::integer(int64_t value, Machine type) { return ConstantInt::getSigned(state_->type(type), value); }
Reg Builder::real(double value) { return ConstantFP::get(state_->ir.getDoubleTy(), value); }
Reg Builder::zero(Machine type) { return Constant::getNullValue(state_->type(type)); }

Reg Builder::bytes(std::string_view content) {
  Reg &address = state_->constants[content];
  if (!address)
    address = state_->constant(
        ConstantDataArray::getString(state_->context, std::string(content).append(rt::TextBuilder::slack, 0)));
  return address;
}

Reg Builder::table(const std::vector<Reg> &pointers) {
  std::vector<Constant *> items;
  for (Reg pointer : pointers)
    items.push_back(pointer ? cast<Constant>(pointer) : ConstantPointerNull::get(state_->ir.getPtrTy()));
  return state_->constant(ConstantArray::get(ArrayType::get(state_->ir.getPtrTy(), items.size()), items));
}

Reg Builder::symbol(const std::string &name) {
  return state_->module.getOrInsertFunction(name, state_->ir.getVoidTy()).getCallee();
}

static bool isZero(Reg value) { return isa<Constant>(value) && cast<Constant>(value)->isNullValue(); }

Reg Builder::add(Reg a, Reg b) { return state_->ir.CreateAdd(a, b); }
Reg Builder::multiply(Reg a, Reg b) { return state_->ir.CreateMul(a, b); }
Reg Builder::bitAnd(Reg a, Reg b) { return state_->ir.CreateAnd(a, b); }
Reg Builder::bitOr(Reg a, Reg b) { return isZero(a) ? b : isZero(b) ? a : state_->ir.CreateOr(a, b); }
Reg Builder::invert(Reg value) { return state_->ir.CreateNot(value); }
Reg Builder::less(Reg a, Reg b) { return state_->ir.CreateICmpSLT(a, b); }
Reg Builder::equal(Reg a, Reg b) { return state_->ir.CreateICmpEQ(a, b); }

Reg Builder::select(Reg condition, Reg ifTrue, Reg ifFalse) {
  return isZero(condition) ? ifFalse : state_->ir.CreateSelect(condition, ifTrue, ifFalse);
}

Reg Builder::resize(Reg value, Machine type) {
  return state_->ir.CreateIntCast(value, state_->type(type), !value->getType()->isIntegerTy(1));
}

Reg Builder::stack(size_t size) {
  BasicBlock &entry = here()->getParent()->getEntryBlock();
  AllocaInst *space = IRBuilder<>(&entry, entry.begin()).CreateAlloca(ArrayType::get(state_->ir.getInt8Ty(), size));
  space->setAlignment(Align(8));
  return space;
}

Reg Builder::offset(Reg base, Reg bytes) { return isZero(bytes) ? base : state_->ir.CreatePtrAdd(base, bytes); }

Reg Builder::load(Machine type, Reg base, size_t at) {
  return state_->ir.CreateAlignedLoad(state_->type(type), offset(base, at), Align(1));
}

void Builder::store(Reg value, Reg base, size_t at) {
  state_->ir.CreateAlignedStore(value, offset(base, at), Align(1));
}

Reg Builder::helper(const std::string &name, const std::vector<Reg> &arguments) {
  const Function *definition = state_->helpers->getFunction(name);
  assert(definition && "the helper is in kernel_helpers.cpp");
  return state_->call(name, definition->getFunctionType(), arguments, true);
}

Reg Builder::thunk(std::string_view function, const std::vector<Reg> &arguments) {
  if (const std::string name = rt::cat("ktrc_inline_", function);
      state_->helpers->getFunction(name) && --state_->inliningLeft >= 0)
    return helper(name, arguments);
  const std::vector<Type *> pointers(arguments.size(), state_->ir.getPtrTy());
  return state_->call(rt::cat("ktrc_call_", function), FunctionType::get(state_->ir.getInt8Ty(), pointers, false),
                      arguments, false);
}

Label Builder::newLabel(const char *name) { return BasicBlock::Create(state_->context, name, here()->getParent()); }
Label Builder::here() { return state_->ir.GetInsertBlock(); }
void Builder::enter(Label label) { state_->ir.SetInsertPoint(label); }
void Builder::returnValue(Reg value) { state_->ir.CreateRet(value); }

void Builder::jump(Label label) {
  if (!here()->getTerminator())
    state_->ir.CreateBr(label);
}

void Builder::branch(Reg condition, Label ifTrue, Label ifFalse, Odds odds) {
  state_->ir.CreateCondBr(condition, ifTrue, ifFalse,
                          odds == Odds::Unlikely ? MDBuilder(state_->context).createUnlikelyBranchWeights() : nullptr);
}

Reg Builder::phi(const std::vector<std::pair<Reg, Label>> &incoming) {
  PHINode *phi = state_->ir.CreatePHI(incoming.front().first->getType(), incoming.size());
  for (const auto &[value, from] : incoming)
    phi->addIncoming(value, from);
  return phi;
}

void Builder::ifThen(Reg condition, const Code &then, Odds odds) {
  if (!isZero(condition))
    ifElse(condition, then, [] {}, odds);
}

void Builder::ifElse(Reg condition, const Code &then, const Code &otherwise, Odds odds) {
  const Label ifTrue = newLabel("then"), ifFalse = newLabel("else"), after = newLabel("endif");
  branch(condition, ifTrue, ifFalse, odds);
  enter(ifTrue);
  then();
  jump(after);
  enter(ifFalse);
  otherwise();
  jump(after);
  enter(after);
}

void Builder::loop(Reg count, const std::function<void(Reg)> &body) {
  const Label before = here(), head = newLabel("loop"), row = newLabel("row"), done = newLabel("done");
  jump(head);
  enter(head);
  auto *index = cast<PHINode>(phi({{integer(0), before}}));
  branch(equal(index, count), done, row, Odds::Unlikely);
  enter(row);
  body(index);
  index->addIncoming(add(index, integer(1)), here());
  jump(head);
  enter(done);
}

Reg Builder::kernel(const std::string &name, const std::function<void(Reg)> &body) {
  Function *function = state_->define(name, state_->ir.getInt1Ty(), state_->ir.getPtrTy());
  function->addRetAttr(Attribute::ZExt);
  body(function->getArg(0));
  return function;
}

void Builder::defineMain(Reg program) {
  Type *number = state_->ir.getInt32Ty(), *pointer = state_->ir.getPtrTy();
  Function *main = state_->define("main", number, {number, pointer});
  returnValue(state_->call("ktrc_main", FunctionType::get(number, {number, pointer, pointer}, false),
                           {main->getArg(0), main->getArg(1), program}, false));
}

void Builder::exportProgram(Reg program) {
  state_->define("ktrc_program", state_->ir.getPtrTy(), {});
  returnValue(program);
}

void Builder::beginProgram() { state_->inliningLeft = State::mostInlined; }

/// Code that offers functions is left out, with its static constructors and its libraries, unless one is called.
static void linkExternalCode(Module &module, const std::string &bitcode) {
  SMDiagnostic problem;
  std::unique_ptr<Module> external = parseIR(MemoryBufferRef(bitcode, "plugin"), problem, module.getContext());
  if (!external)
    throw rt::Error("cannot read a plugin's code in the cache: ", problem.getMessage().str());
  bool offers = false, isCalled = false;
  for (const Function &function : *external)
    if (!function.isDeclaration() && function.hasExternalLinkage())
      offers = true, isCalled |= module.getFunction(function.getName()) != nullptr;
  if ((isCalled || !offers) && Linker::linkModules(module, std::move(external)))
    throw rt::Error("cannot link a plugin's code");
}

Module &Builder::finish() {
  Module &module = state_->module;
  if (Linker::linkModules(module, std::move(state_->helpers), Linker::LinkOnlyNeeded))
    throw rt::Error("cannot link the runtime's bitcode");
  for (const std::string &bitcode : ir::externalBitcode())
    linkExternalCode(module, bitcode);
  for (GlobalObject &object : module.global_objects()) {
    if (object.isDeclaration() || object.hasAppendingLinkage() || object.hasAvailableExternallyLinkage())
      continue;
    object.setDSOLocal(true);
    // A variable must stay the one that the runtime's archive has too.
    const auto *variable = dyn_cast<GlobalVariable>(&object);
    if (object.getName() == "main" || object.getName() == "ktrc_program" || object.hasLocalLinkage() ||
        (variable && !variable->isConstant()))
      continue;
    object.setComdat(nullptr);
    object.setLinkage(GlobalValue::InternalLinkage);
  }
  return module;
}

} // namespace ktrc::codegen
