#include "frontend/lowering.h"
#include "frontend/steps/joins/joining.h"

namespace ktrc::frontend {

static bool isCutOff(const Step &step, const std::string &source) {
  bool hasHop = false;
  for (Xml hop : step.lowering().transformation.xml()["order"].all("hop"))
    if (sameName(hop["from"].text(), source) && sameName(hop["to"].text(), step.name())) {
      if (hop["enabled"].flag(true))
        return false;
      hasHop = true;
    }
  return hasHop;
}

static void lowerMultiwayMergeJoin(Step &step) {
  const Xml type = step["join_type"];
  if (!type.is("INNER") && !type.is("FULL OUTER"))
    type.fail(rt::cat("the join type must be INNER or FULL OUTER, not ", rt::quote(type.text())));
  const std::vector<Xml> keyLists = step["keys"].all("key");
  std::vector<JoinInput> inputs;
  for (int64_t index = 0; index < step["number_input"].integer(0); ++index) {
    const Xml source = step[rt::cat("step", index)];
    if (isCutOff(step, source.text()))
      continue;
    if (index >= std::ssize(keyLists))
      source.fail(rt::cat("no keys are given for step ", rt::quote(source.text())));
    JoinInput &input = inputs.emplace_back(takeJoinInput(step, source, {}));
    input.required = type.is("INNER");
    const Rows &rows = input.rows;
    for (std::string_view name : rt::split(keyLists[index].text(), ','))
      if (!rows.unknownLayout && !name.empty())
        input.keys.push_back(rows.columns[rows.require(rows.find(name) ? name : rt::trimmed(name), keyLists[index])]);
  }
  if (inputs.empty())
    step["number_input"].fail("no step to join is named");
  step.output(sideBySide(mergeJoin(step, inputs, Matching::FirstFastest)));
}

KTRC_STEP("MultiwayMergeJoin", lowerMultiwayMergeJoin);

} // namespace ktrc::frontend
