// Metadata structure of stream: a row about each field, once any rows have passed.
#include "frontend/lowering.h"
#include "frontend/steps/flow/flow.h"
#include "frontend/values/convert.h"

#include <algorithm>
#include <utility>

namespace ktrc::frontend {

/// The step that made the column, or last changed its name, type or format.
static const StepNode &originOf(Lowering &lowering, size_t step, const Column &column) {
  const auto isSame = [&](const Column &other) {
    return other.name == column.name && other.type == column.type && other.format == column.format;
  };
  for (const size_t source : lowering.transformation.steps[step].sources)
    for (const Rows &rows : lowering.sent(source))
      if (std::ranges::any_of(rows.columns, isSame))
        return originOf(lowering, source, column);
  return lowering.transformation.steps[step];
}

/// As PDI's getLength and getPrecision, which some types override.
static ExprPtr lengthOf(const Column &column) {
  const ExprPtr length = lengthAtRun(column.format);
  return length ? length : ir::integer(column.format.length);
}
static int precisionOf(const Column &column) {
  return column.type == Type::Integer || column.type == Type::Binary   ? 0
         : column.type == Type::String || column.type == Type::Boolean ? -1
                                                                       : column.format.precision;
}

static void lowerStepMetastructure(Step &step) {
  Rows rows = step.input();
  const std::vector<Column> described = std::exchange(rows.columns, {});
  if (described.empty())
    return step.output({step.repeat(0).stream, {}, true});
  step.add(rows, {"count", Type::Integer}, ir::call("successor", {step.number(rows)}));
  const ExprPtr isLast = markLast(step, rows);
  rows = step.filter(rows, isLast);
  const ExprPtr index = repeatEach(step, rows, ir::integer(std::ssize(described) - 1));
  const ExprPtr count = std::exchange(rows.columns, {})[0].stored;

  const auto add = [&](std::string name, const ExprPtr &value) {
    step.add(rows, {std::move(name), value->type, defaultFormat(step, value->type)}, value);
  };
  const auto addFact = [&](std::string name, const std::function<ExprPtr(const Column &)> &factOf) {
    std::vector<ExprPtr> facts(described.size());
    std::ranges::transform(described, facts.begin(), factOf);
    add(std::move(name), choose(index, facts));
  };
  Lowering &lowering = step.lowering();
  const auto origin = [&](const Column &column) -> const StepNode & {
    return originOf(lowering, *lowering.transformation.find(step.name()), column);
  };
  add("Position", ir::call("successor", {index}));
  addFact("Fieldname", [](const Column &column) { return ir::string(column.name); });
  addFact("Comments",
          [&](const Column &column) { return textOrNull(origin(column).type == "TableInput" ? column.name : ""); });
  addFact("Type", [](const Column &column) { return ir::string(typeName(column.type)); });
  addFact("Length", lengthOf);
  addFact("Precision", [](const Column &column) { return ir::integer(precisionOf(column)); });
  addFact("Origin", [&](const Column &column) { return ir::string(origin(column).name); });
  if (step["outputRowcount"].flag())
    add(newFieldName(step, step["rowcountField"]), count);
  step.output(rows);
}

KTRC_STEP("StepMetastructure", lowerStepMetastructure);

} // namespace ktrc::frontend
