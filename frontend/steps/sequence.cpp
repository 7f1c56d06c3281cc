#include "frontend/lowering.h"
#include "frontend/step.h"

namespace ktrc::frontend {

static std::string counterName(Xml step) {
  return step["use_counter"].flag() ? step["counter_name"].textOr(step["valuename"].text()) : "";
}

static Settings bounds(Xml step) {
  return {{"start", step["start_at"].text()},
          {"increment", step["increment_by"].text()},
          {"maximum", step["max_value"].text()}};
}

static void lowerSequence(Step &step) {
  if (!step["use_counter"].flag()) {
    if (step["use_database"].flag())
      step.notSupported(step["use_database"], "a sequence from a database");
    step["use_counter"].fail("the sequence uses neither a counter nor a database");
  }
  Rows rows = step.input();

  // In PDI the steps and copies that share a counter race for its values. Here each has them all in its turn.
  Lowering &lowering = step.lowering();
  Call earlier(step, "count_earlier");
  Settings sharedWith;
  for (size_t other = 0; other < lowering.transformation.steps.size(); ++other)
    if (const StepNode &node = lowering.transformation.steps[other];
        node.type == step["type"].text() && counterName(node.xml) == counterName(step.xml()))
      for (const Rows &numbered : lowering.sent(other)) {
        earlier.input(numbered);
        sharedWith.push(bounds(node.xml));
      }
  ExprPtr taken = ir::integer(0);
  if (const size_t others = sharedWith.items().size()) {
    earlier.input(rows).output();
    taken = earlier.result("taken", Type::Integer);
    rows = earlier.carry(others, rows);
    earlier.finish();
  }

  const ExprPtr row = step.number(rows);
  step.add(rows, {step["valuename"].text(), Type::Integer},
           ir::call("sequence_value", {row, taken, ir::options(bounds(step.xml()).set("shared_with", sharedWith))}));
  step.output(rows);
}

KTRC_STEP("Sequence", lowerSequence);

} // namespace ktrc::frontend
