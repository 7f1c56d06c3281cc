#include "frontend/db/database.h"
#include "frontend/lowering.h"

namespace ktrc::frontend {

static std::string counterName(Xml step) {
  return step["use_counter"].flag() ? step["counter_name"].textOr(step["valuename"].text()) : "";
}

static Settings bounds(Xml step) {
  return {{"start", step["start_at"].text()},
          {"increment", step["increment_by"].text()},
          {"maximum", step["max_value"].text()}};
}

static void lowerDatabaseSequence(Step &step) {
  const Database database(step);
  if (!database.dialect().hasSequences())
    step.notSupported(step["use_database"], "a sequence in this type of database");
  Rows rows = step.input();
  Call draw(
      step, "database_sequence",
      {{"connection", database.settings()}, {"schema", step["schema"].text()}, {"sequence", step["seqname"].text()}});
  draw.input(rows).output();
  const ExprPtr value = draw.result(step["valuename"].text(), Type::Integer);
  rows = draw.carry(0, rows);
  draw.finish();
  rows.append({step["valuename"].text(), Type::Integer, {}, value});
  step.output(rows);
  step.lowering().compilation.changingSteps.push_back(step.name());
}

static void lowerSequence(Step &step) {
  if (!step["use_counter"].flag()) {
    if (step["use_database"].flag())
      return lowerDatabaseSequence(step);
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
