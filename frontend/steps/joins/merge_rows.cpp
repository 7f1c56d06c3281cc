#include "frontend/steps/joins/joining.h"
#include "frontend/values/compare.h"

namespace ktrc::frontend {

static ExprPtr haveSameValues(const Step &step, const Rows &reference, const Rows &compared) {
  ExprPtr same = ir::boolean(true);
  if (!reference.unknownLayout && !compared.unknownLayout)
    for (Xml name : step["values"].all("value"))
      same = ir::logicalAnd(same, equal(step, reference[name], compared[name]));
  return same;
}

static void lowerMergeRows(Step &step) {
  if (step["flag_field"].text().empty())
    step["flag_field"].fail("the flag field has no name");
  std::vector<JoinInput> inputs;
  for (Xml source : {step["reference"], step["compare"]})
    inputs.emplace_back(takeJoinInput(step, source, step["keys"].all("key"))).required = false;
  const std::vector<JoinedPart> parts = mergeJoin(step, inputs, Matching::Pairs);
  const JoinedPart &reference = parts[0], &compared = parts[1];

  Rows joined = reference.rows;
  const ExprPtr isNew = ir::isNull(reference.presence), isDeleted = ir::isNull(compared.presence);
  const ExprPtr isIdentical = step.compute(joined, "identical",
                                           ir::logicalAnd(ir::logicalNot(ir::logicalOr(isNew, isDeleted)),
                                                          haveSameValues(step, reference.rows, compared.rows)));
  const ExprPtr flag = ir::ifElse(
      isIdentical, ir::string("identical"),
      ir::ifElse(isNew, ir::string("new"), ir::ifElse(isDeleted, ir::string("deleted"), ir::string("changed"))));
  const std::string setting =
      step.bindVariable("KETTLE_COMPATIBILITY_MERGE_ROWS_USE_REFERENCE_STREAM_WHEN_IDENTICAL").value_or("");
  const bool prefersReference = !setting.empty() && !rt::equalsIgnoringAsciiCase(setting, "N");

  std::vector<Rows> sides = step.route(joined, {prefersReference ? ir::logicalOr(isDeleted, isIdentical) : isDeleted});
  for (size_t side = 0; side < sides.size(); ++side) {
    sides[side] = {sides[side].stream, parts[side].rows.columns, parts[side].rows.unknownLayout};
    step.add(sides[side], {step["flag_field"].text()}, flag);
  }
  step.output(step.merge(std::move(sides)));
}

KTRC_STEP("MergeRows", lowerMergeRows);

} // namespace ktrc::frontend
