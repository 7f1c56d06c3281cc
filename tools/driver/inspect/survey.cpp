#include "tools/driver/inspect/survey.h"

#include "frontend/job/callees.h"
#include "frontend/step.h"

#include <algorithm>
#include <set>

namespace ktrc::driver {

using namespace frontend;

std::string withoutStep(const std::string &message) {
  const size_t end =
      message.starts_with("step '") || message.starts_with("entry '") ? message.find("': ") : message.npos;
  return end == message.npos ? message : message.substr(end + 3);
}

void forEachText(Xml root, const std::function<void(Xml, Xml)> &visit) {
  for (Xml child : root.children())
    child.text().empty() ? forEachText(child, visit) : visit(child, root);
}

Survey::Survey(const std::string &file, const rt::Inputs &inputs, Visitor visit)
    : compilation(inputs, {}), visit_(std::move(visit)) {
  compilation.isOffline = true;
  compilation.observer = this;
  compilation.lower(file);
}

Survey::Survey(const std::string &file, const Callee &callee, Visitor visit)
    : compilation(callee.inputs, {}), visit_(std::move(visit)) {
  compilation.isOffline = true;
  compilation.observer = this;
  compilation.callees = Compilation::Ignore;
  compilation.resultColumns = callee.resultColumns;
  callee.call.isMissing() ? compilation.lower(file) : compilation.lowerCall(callee.call);
}

void Survey::calls(const std::string &file, const std::string &caller, const Settings &call, const Compilation &part) {
  callees.try_emplace({file, caller}, call, part.inputs, part.resultColumns);
}

void Survey::requireLoaded() const {
  if (compilation.module.scopes.empty())
    throw ir::CompileError{compilation.diagnostics.front()};
}

/// Any short text in a step may be the name of a field that it reads.
static Rows guessRows(Step &step) {
  constexpr size_t longestName = 100;
  Rows rows = step.repeat(0);
  std::set<std::string> seen;
  forEachText(step.xml(), [&](Xml element, Xml) {
    if (const std::string &name = element.text(); name.size() <= longestName && seen.insert(name).second)
      rows.columns.push_back({.name = name, .stored = ir::ref(ir::newField(name, Type::String))});
  });
  return rows;
}

void Survey::lowerOnGuesses(Lowering &lowering, size_t index) {
  const StepNode &node = lowering.transformation.steps[index];
  const StepType *type = findStepType(node.type);
  if (!type)
    return;
  std::vector<ir::Diagnostic> &diagnostics = lowering.compilation.diagnostics;
  const size_t before = diagnostics.size();
  ++guessing_;
  lowering.attempt(index, [&] {
    Step step(lowering, index, 0);
    const Rows rows = guessRows(step);
    for (size_t source : node.sources)
      lowering.inbox(source, index, 0) = {rows};
    type->lower(step);
  });
  --guessing_;
  const auto mayBeOfTheGuess = [&](const ir::Diagnostic &diagnostic) {
    if (diagnostic.code == rt::StepUnavailable)
      return withoutStep(diagnostic.message).find("String") != std::string::npos;
    return diagnostic.code != rt::CannotLoad && !isMissingInput(diagnostic, lowering.compilation);
  };
  diagnostics.erase(std::remove_if(diagnostics.begin() + before, diagnostics.end(), mayBeOfTheGuess),
                    diagnostics.end());
}

void Survey::lowered(Lowering &lowering, size_t step) {
  if (std::ranges::any_of(lowering.transformation.steps[step].sources,
                          [&](size_t source) { return lowering.failed(source); }))
    lowerOnGuesses(lowering, step);
  if (visit_)
    visit_(lowering, step, !guessing_ && !lowering.failed(step));
}

} // namespace ktrc::driver
