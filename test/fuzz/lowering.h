#pragma once

#include "frontend/compilation.h"
#include "ir/passes/passes.h"
#include "runtime/xml/tree/tree.h"
#include "test/fuzz/fuzz.h"

namespace ktrc {

/// Lowers a transformation or a job offline. What has no errors must be valid IR before and after each pass.
inline void lowerAndOptimise(std::string_view source) {
  frontend::Compilation compilation({}, {});
  compilation.isOffline = true;
  compilation.files["input.ktr"] = source;
  if (!compilation.lower("input.ktr"))
    return;
  try {
    ir::runPasses(compilation.module, ir::defaultPasses());
  } catch (const ir::CompileError &error) {
    expectSame(error.diagnostic.message, "");
  }
}

/// The step gets a field of each type, and has the code between `before` and `after`.
inline void lowerStep(std::string_view before, std::string_view code, std::string_view after) {
  requireUtf8(code);
  std::string source = "<transformation><order><hop><from>in</from><to>out</to></hop></order>"
                       "<step><name>in</name><type>RowGenerator</type><limit>1</limit><fields>";
  for (const rt::Text type : {"String", "Integer", "Number", "BigNumber", "Date", "Timestamp"})
    source += rt::cat("<field><name>", rt::asciiLower(type.substr(0, 1)), "</name><type>", type, "</type></field>");
  source += rt::cat("</fields></step><step><name>out</name>", before);
  rt::xml::appendEscaped(source, code);
  lowerAndOptimise(rt::cat(source, after, "</step></transformation>"));
}

} // namespace ktrc
