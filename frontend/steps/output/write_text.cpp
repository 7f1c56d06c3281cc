#include "frontend/steps/output/write_text.h"

#include "frontend/files/output_file.h"

namespace ktrc::frontend {

Rows writeText(Step &step, const Rows &rows, Settings settings, std::vector<ExprPtr> pieces, ExprPtr fileName) {
  const bool splits = settings["split"].integer() > 0, compresses = !settings["compression"].isMissing();
  Call writer(step, compresses ? "write_packed_text" : "write_text", std::move(settings));
  if (fileName)
    writer.input(rows, {ir::concat(std::move(pieces), Type::Binary), std::move(fileName)});
  else if (splits)
    writer.input(rows, {ir::concat(std::move(pieces), Type::Binary)});
  else
    writer.renderedInput(rows, std::move(pieces));
  return finishWriting(step, writer, rows);
}

} // namespace ktrc::frontend
