// The steps that wait for the end of a stream.
#include "frontend/lowering.h"
#include "frontend/steps/flow/flow.h"
#include "frontend/values/numbers.h"

#include <set>

namespace ktrc::frontend {

void hold(Step &step, Rows &rows, Settings settings) {
  Call call(step, "hold", std::move(settings));
  call.blocks().storedInput(rows).output();
  finishCarrying(call, rows);
}

ExprPtr markLast(Step &step, Rows &rows, bool ifEmpty) {
  Call call(step, "mark_last", {{"if_empty", ifEmpty}});
  call.input(rows).output();
  ExprPtr isLast = call.result("last", Type::Boolean);
  finishCarrying(call, rows);
  return isLast;
}

static void lowerBlockingStep(Step &step) {
  Rows rows = step.input();
  if (step["pass_all_rows"].flag()) {
    hold(step, rows);
  } else {
    const ExprPtr isLast = markLast(step, rows);
    rows = step.filter(rows, isLast);
  }
  step.output(rows);
}

static void lowerDetectLastRow(Step &step) {
  Rows rows = step.input();
  const ExprPtr isLast = markLast(step, rows);
  step.add(rows, {newFieldName(step, step["resultfieldname"]), Type::Boolean}, isLast);
  step.output(rows);
}

static void lowerDetectEmptyStream(Step &step) {
  const Rows input = step.input();
  Rows rows{input.stream};
  const ExprPtr isLast = markLast(step, rows, true);
  rows = step.filter(rows, ir::isNull(isLast));
  rows.columns = input.columns;
  for (Column &column : rows.columns)
    column.stored = ir::null(column.stored->type);
  step.output(rows);
}

static std::vector<Xml> awaitedBy(const StepNode &node) {
  return node.type == "BlockUntilStepsFinish" || node.type == "StepsMetrics" ? node.xml["steps"].all("step")
                                                                             : std::vector<Xml>();
}

/// Adds the step, and every step that must finish before it can.
static void addWithPrerequisites(const Transformation &transformation, size_t step, std::set<size_t> &steps) {
  if (!steps.insert(step).second)
    return;
  for (size_t source : transformation.steps[step].sources)
    addWithPrerequisites(transformation, source, steps);
  for (Xml awaited : awaitedBy(transformation.steps[step]))
    if (const std::optional<size_t> other = transformation.find(awaited["name"].text()))
      addWithPrerequisites(transformation, *other, steps);
}

/// The settings of a `hold` that lasts until the listed steps have finished.
static Settings afterSteps(const Step &step, const std::vector<Xml> &listed) {
  const Transformation &transformation = step.lowering().transformation;
  const size_t self = *transformation.find(step.name());
  std::set<size_t> awaited;
  for (Xml entry : listed) {
    const std::string &name = entry["name"].text();
    const std::optional<size_t> other = transformation.find(name);
    if (!other)
      entry["name"].fail(
          rt::cat("no running step is called ", rt::quote(name), ir::suggestion(name, transformation.stepNames())));
    addWithPrerequisites(transformation, *other, awaited);
    if (awaited.contains(self))
      entry["name"].fail(
          rt::cat("step ", rt::quote(name), " cannot finish before this one, so the wait would never end"));
  }
  if (step["steps"].all("step").empty())
    step["steps"].fail("no step to wait for is named");

  // A step such as Dummy leaves no operator to wait for, so those before it are named too.
  std::vector<std::string> names;
  for (size_t other : awaited)
    names.push_back(transformation.steps[other].name);
  return {{"after", names}};
}

static void lowerBlockUntilStepsFinish(Step &step) {
  Rows rows = step.input();
  hold(step, rows, afterSteps(step, step["steps"].all("step")));
  step.output(rows);
}

static void lowerStepsMetrics(Step &step) {
  const Lowering &lowering = step.lowering();
  std::vector<Xml> awaited;
  Settings measured;
  for (const Xml entry : step["steps"].all("step")) {
    const std::optional<size_t> other = lowering.transformation.find(entry["name"].text());
    const int64_t copy = entry["copyNr"].integer(0);
    if (other && copy >= 0 && copy < lowering.copies(*other)) {
      const StepNode &node = lowering.transformation.steps[*other];
      awaited.push_back(entry);
      measured.push(
          {{"name", node.name}, {"type", node.type}, {"path", lowering.origin(*other, 0)->path()}, {"copy", copy}});
    } else if (entry["stepRequired"].flag()) {
      entry["name"].fail(rt::cat("copy ", copy, " of step ", rt::quote(entry["name"].text()), " does not run"));
    }
  }
  Rows signal = step.repeat(1);
  hold(step, signal, afterSteps(step, awaited));
  Call call(step, "step_metrics", {{"steps", measured}});
  Rows rows = call.input(signal).output();
  const auto add = [&](std::string_view tag, Type type, Format format) {
    const ExprPtr value = call.result(std::string(tag), type);
    if (std::string name = step.bind(step[tag].text()); !name.empty())
      rows.append({std::move(name), type, std::move(format), value});
  };
  add("stepnamefield", Type::String, {});
  add("stepidfield", Type::String, {.length = 10, .precision = 0});
  Format count = defaultFormat(step, Type::Integer);
  count.length = 10, count.precision = 0;
  for (const char *tag : {"steplinesinputfield", "steplinesoutputfield", "steplinesreadfield", "steplinesupdatedfield",
                          "steplineswrittentfield", "steplineserrorsfield"})
    add(tag, Type::Integer, count);
  add("stepsecondsfield", Type::Integer, defaultFormat(step, Type::Integer));
  call.finish();
  step.output(rows);
}

KTRC_STEP("BlockingStep", lowerBlockingStep);
KTRC_STEP("DetectLastRow", lowerDetectLastRow);
KTRC_STEP("DetectEmptyStream", lowerDetectEmptyStream, RunsWithoutRows);
KTRC_STEP("BlockUntilStepsFinish", lowerBlockUntilStepsFinish);
KTRC_STEP("StepsMetrics", lowerStepsMetrics, RunsWithoutRows);

} // namespace ktrc::frontend
