// Row flattener: every N rows become one.
#include "frontend/steps/groups/aggregation.h"
#include "frontend/values/keys.h"

namespace ktrc::frontend {

static void lowerFlattener(Step &step) {
  Rows rows = step.input();
  const size_t index = rows.require(step["field_name"].text(), step["field_name"]);
  const std::vector<Xml> targets = step["fields"].all("field");
  if (targets.empty())
    step["fields"].fail("there are no target fields");
  Column flattened = rows.columns[index];
  rows.columns.erase(rows.columns.begin() + static_cast<ptrdiff_t>(index));

  const ExprPtr row = step.number(rows), size = ir::integer(std::ssize(targets));
  Aggregation run(step, rows, equalityKey(step, ir::call("run_of_row", {row, size})));
  std::vector<ExprPtr> values(targets.size());
  for (int64_t turn = 0; ExprPtr &value : values)
    value = run.last(flattened.stored, Aggregation::where(ir::call("is_turn", {row, size, ir::integer(turn++)})));
  rows = run.groupRuns({.columns = rows.columns, .fromLastRow = true});
  for (size_t i = 0; i < targets.size(); ++i) {
    flattened.name = targets[i]["name"].text();
    step.add(rows, flattened, values[i]);
  }
  step.output(rows);
}

KTRC_STEP("Flattener", lowerFlattener);
KTRC_STEP("Flatterner", lowerFlattener);

} // namespace ktrc::frontend
