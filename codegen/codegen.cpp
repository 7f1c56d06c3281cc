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

namespace {
struct Emitted {
  Reg program;
  ir::Settings plan;
};
} // namespace

/// Emits the kernels and the rt::Program of the module and of its parts.
static Emitted emitProgram(Builder &b, const ir::Module &module) {
  b.beginProgram();
  Pipelines pipelines = splitIntoPipelines(module);
  const Schedule order = schedule(pipelines);
  PlanWriter writer(module);
  const Reg globals = emitGlobals(b, writer, module);
  std::vector<Reg> kernels, operators, objects, parts;
  for (size_t index : order.order) {
    if (const Node &node = pipelines.nodes[index]; node.isKernel())
      kernels.push_back(emitKernel(b, writer, module, pipelines, index));
    else
      operators.push_back(b.symbol("ktrc_operator_" + node.name));
  }
  for (const std::string &factory : writer.objectFactories())
    objects.push_back(b.symbol(factory));
  ir::Settings plan = writer.describe(pipelines, order), partPlans;
  const Reg text = b.bytes(plan.print());
  for (const ir::Module &part : module.parts) {
    Emitted emitted = emitProgram(b, part);
    parts.push_back(emitted.program);
    partPlans.push(std::move(emitted.plan));
  }
  const Reg journal = module.link["logging"].isMissing() ? nullptr : b.symbol("ktrc_open_journal");
  return {b.table({text, globals, b.table(kernels), b.table(operators), b.table(objects), b.table(parts), journal}),
          std::move(plan.set("plans", std::move(partPlans)))};
}

std::string makeListing(const ir::Module &module, Listing listing, const std::string &libraryFolder) {
  Builder builder(libraryFolder + "/helpers.bc");
  const Emitted emitted = emitProgram(builder, module);
  if (listing == Listing::Plan)
    return emitted.plan.print(0) + "\n";
  builder.defineMain(emitted.program);
  llvm::Module &code = builder.finish();
  optimise(code);
  return listing == Listing::Llvm ? printLlvm(code) : printAssembly(code);
}

void makeExecutable(const ir::Module &module, const std::string &path, const std::string &libraryFolder,
                    Product product, bool staysOnThisMachine) {
  Builder builder(libraryFolder + "/helpers.bc");
  const Emitted emitted = emitProgram(builder, module);
  product == Product::Guest ? builder.exportProgram(emitted.program) : builder.defineMain(emitted.program);
  std::vector<std::string> symbols;
  collectLinks(emitted.plan, symbols);
  if (product != Product::Whole || !module.parts.empty())
    symbols.emplace_back("ktrc_walk_job");
  llvm::Module &code = builder.finish();
  optimise(code);
  staysOnThisMachine ? targetThisMachine(code) : addModernTwins(code);
  link(makeObjectFile(code, product == Product::Guest), product, symbols, libraryFolder, path);
}

} // namespace ktrc::codegen
