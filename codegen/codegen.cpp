#include "codegen/codegen.h"

#include "codegen/backend.h"
#include "codegen/kernel_emitter.h"
#include "codegen/linker.h"
#include "codegen/multiversion.h"

namespace ktrc::codegen {

/// The setting `links`, at any depth, names a weak symbol of the runtime that the program needs after all.
static void collectLinks(const ir::Settings &settings, std::vector<std::string> &symbols) {
  if (const std::string &symbol = settings["links"].text(); !symbol.empty())
    symbols.push_back(symbol);
  for (const ir::Settings &item : settings.items())
    collectLinks(item, symbols);
}

/// Emits the kernels and the rt::Program, and gives its plan.
static ir::Settings emitProgram(Builder &b, const ir::Module &module) {
  Pipelines pipelines = splitIntoPipelines(module);
  const Schedule order = schedule(pipelines);
  PlanWriter writer(module);
  const Reg globals = emitGlobals(b, writer, module);
  std::vector<Reg> kernels, operators, objects;
  for (size_t index : order.order) {
    if (const Node &node = pipelines.nodes[index]; node.isKernel())
      kernels.push_back(emitKernel(b, writer, module, pipelines, index));
    else
      operators.push_back(b.symbol("ktrc_operator_" + node.name));
  }
  for (const std::string &factory : writer.objectFactories())
    objects.push_back(b.symbol(factory));
  ir::Settings plan = writer.describe(pipelines, order);
  b.defineMain(b.table({b.bytes(plan.print()), globals, b.table(kernels), b.table(operators), b.table(objects)}));
  return plan;
}

std::string makeListing(const ir::Module &module, Listing listing, const std::string &libraryFolder) {
  Builder builder(libraryFolder + "/helpers.bc");
  const ir::Settings plan = emitProgram(builder, module);
  if (listing == Listing::Plan)
    return plan.print(0) + "\n";
  llvm::Module &code = builder.finish();
  optimise(code);
  return listing == Listing::Llvm ? printLlvm(code) : printAssembly(code);
}

void makeExecutable(const ir::Module &module, const std::string &path, const std::string &libraryFolder) {
  Builder builder(libraryFolder + "/helpers.bc");
  std::vector<std::string> symbols;
  collectLinks(emitProgram(builder, module), symbols);
  llvm::Module &code = builder.finish();
  optimise(code);
  addModernTwins(code);
  linkExecutable(makeObjectFile(code), symbols, libraryFolder + "/libktrc_runtime.a", path);
}

} // namespace ktrc::codegen
