// The text form of the IR. What the verifier accepts must survive the passes, and be printed so that it reads back.
#include "ir/diagnostics.h"
#include "ir/parser.h"
#include "ir/passes/passes.h"
#include "ir/printer.h"
#include "ir/verifier.h"
#include "test/fuzz/fuzz.h"

void ktrc::fuzz(std::string_view input) {
  ir::Module module = ir::parse("input.ir", input);
  ir::verify(module);
  ir::runPasses(module, ir::defaultPasses());
  try {
    ir::parse("printed.ir", ir::print(module));
  } catch (const ir::CompileError &error) {
    expectSame(error.diagnostic.message, "");
  }
}
