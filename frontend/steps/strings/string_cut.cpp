#include "frontend/steps/strings/text_steps.h"

namespace ktrc::frontend {

static void lowerStringCut(Step &step) {
  RowEdits edits(step, step.input());
  for (Xml field : step["fields"].all("field")) {
    const size_t index = requireString(edits.input(), field["in_stream_name"].text(), field["in_stream_name"]);
    const ExprPtr part =
        ir::call("cut_text", {valueAs(step, edits.input().columns[index], Type::String),
                              integerSetting(step, field["cut_from"]), integerSetting(step, field["cut_to"])});
    edits.put(index, field["out_stream_name"], part, {.length = 100});
  }
  edits.finish("StringCut001");
}

KTRC_STEP("StringCut", lowerStringCut, Stateless);

} // namespace ktrc::frontend
