#include "frontend/lowering.h"

#include "frontend/db/log_tables.h"
#include "frontend/plugins/step_plugins.h"
#include "frontend/step_observer.h"
#include "frontend/values/convert.h"
#include "runtime/base/missing_input.h"

#include <algorithm>

namespace ktrc::frontend {

using rt::cat;
using rt::quote;

Lowering::Lowering(Compilation &compilation, const Transformation &transformation, Settings settings,
                   std::vector<ir::Op> &ops, const Caller *caller)
    : compilation(compilation), transformation(transformation), ops(ops), caller(caller),
      scope(std::make_shared<ir::Scope>(transformation.name, caller ? caller->scope : nullptr, std::move(settings))),
      variables(compilation.inputs, caller ? &caller->variables : nullptr, scope->settings),
      steps_(transformation.steps.size()) {
  compilation.module.scopes.push_back(scope);
}

std::vector<std::string> Lowering::callers() const {
  if (!caller)
    return {};
  std::vector<std::string> chain = caller->lowering.callers();
  chain.push_back(caller->step);
  return chain;
}

ir::OriginPtr Lowering::origin(size_t step, int copy) const {
  const StepNode &node = transformation.steps[step];
  return std::make_shared<ir::Origin>(node.name, transformation.path, node.xml.position().line, callers(), copy,
                                      copies(step), scopeOf(step, copy));
}

const ir::ScopePtr &Lowering::scopeOf(size_t step, int copy) const {
  return partitioning(step) ? steps_[step].partitions[copy].scope : scope;
}

const rt::Variables &Lowering::variablesOf(size_t step, int copy) const {
  return partitioning(step) ? steps_[step].partitions[copy].variables : variables;
}

void Lowering::report(size_t step, ir::Diagnostic diagnostic) {
  const StepNode &node = transformation.steps[step];
  std::string place = cat(transformation.isJob() ? "entry " : "step ", quote(node.name));
  for (const Caller *outer = caller; outer; outer = outer->lowering.caller)
    place += cat(" in ", quote(outer->step));
  diagnostic.message = cat(place, ": ", diagnostic.message);
  if (diagnostic.position.file.empty())
    diagnostic.position = node.xml["name"].position();
  compilation.report(std::move(diagnostic));
}

void Lowering::attempt(size_t step, const std::function<void()> &action) {
  try {
    return action();
  } catch (const ir::CompileError &error) {
    report(step, error.diagnostic);
  } catch (const rt::MissingInput &error) {
    compilation.missingInputs.emplace_back(error.what());
    report(step, {ir::Diagnostic::Error, {}, error.what()});
  } catch (const rt::Error &error) {
    const bool unsupported = std::string_view(error.what()).find("not supported") != std::string_view::npos;
    report(step, {ir::Diagnostic::Error, {}, error.what(), unsupported ? rt::StepUnavailable : rt::CannotPrepare});
  } catch (const AlreadyReported &) {
    // Only the mark below is missing.
  }
  steps_[step].failed = true;
}

void Lowering::partition(size_t step, Partitioning partitioning) {
  StepState &state = steps_[step];
  state.copies = static_cast<int>(partitioning.ids().size());
  for (int copy = 0; copy < state.copies; ++copy) {
    const ir::ScopePtr own = std::make_shared<ir::Scope>(partitioning.ids()[copy], scope, partitioning.scope(copy));
    compilation.module.scopes.push_back(own);
    state.partitions.push_back({own, rt::Variables(compilation.inputs, &variables, own->settings)});
  }
  state.partitioning = std::move(partitioning);
}

void Lowering::countCopies(size_t step) {
  constexpr int64_t mostCopies = 1000;
  const Xml xml = transformation.steps[step].xml;
  if (const Xml custom = xml["custom_distribution"]; !custom.text().empty() && !custom.is("LoadBalance"))
    custom.fail(cat("the row distribution ", quote(custom.text()), " is not supported"), rt::StepUnavailable);
  if (const Xml remote = xml["remotesteps"]; remote["input"]["remotestep"] || remote["output"]["remotestep"])
    remote.fail("remote steps are not supported", rt::StepUnavailable);
  if (Partitioning partitioning(transformation.xml(), xml); partitioning)
    return partition(step, std::move(partitioning));
  const std::string text = variables.expandFully(xml["copies"].textOr("1"), "the number of copies");
  const int64_t count = rt::toInteger(rt::trimmed(text)).value_or(0);
  if (count < 1 || count > mostCopies)
    xml["copies"].fail(cat("the number of copies must be from 1 to ", mostCopies, ", not ", quote(text)));
  steps_[step].copies = static_cast<int>(count);
}

/// People start copies to use more cores, which ktrc does anyway. Where nothing can tell, one copy does for all.
void Lowering::collapseCopies() {
  const std::vector<StepNode> &nodes = transformation.steps;
  if (std::ranges::contains(nodes, "StepsMetrics", &StepNode::type))
    return;
  std::vector<bool> collapses;
  for (const StepNode &node : nodes) {
    const StepType *type = findStepType(node.type);
    collapses.push_back(type && type->traits & Stateless && !node.errorTarget && !partitioning(collapses.size()) &&
                        !(node.distributes && node.targets.size() > 1));
  }
  const auto isSingle = [&](size_t step) { return copies(step) == 1 || collapses[step]; };
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t step = 0; step < nodes.size(); ++step) {
      const auto sendsEachRowOnce = [&](size_t source) {
        return isSingle(source) && nodes[source].targets.size() == 1 &&
               (nodes[source].distributes || copies(source) == copies(step));
      };
      const auto takesEachRowOnce = [&](size_t target) {
        return isSingle(target) && (nodes[step].distributes || copies(target) == 1 || copies(target) == copies(step));
      };
      if (collapses[step] &&
          !(!nodes[step].sources.empty() && std::ranges::all_of(nodes[step].sources, sendsEachRowOnce) &&
            std::ranges::all_of(nodes[step].targets, takesEachRowOnce))) {
        collapses[step] = false;
        changed = true;
      }
    }
  }
  for (size_t step = 0; step < nodes.size(); ++step)
    steps_[step].copies = collapses[step] ? 1 : copies(step);
}

bool Lowering::rowsCanReach(size_t step, int copy) {
  for (size_t source : transformation.steps[step].sources)
    for (const Rows &rows : inbox(source, step, copy))
      if (!rows.unknownLayout)
        return true;
  return false;
}

void Lowering::lowerStep(size_t index) {
  const StepNode &node = transformation.steps[index];
  const bool isEntry = transformation.isJob();
  const StepType *type = &plugins::stepType(compilation, node.xml["type"], isEntry);
  if (steps_[index].failed || std::ranges::any_of(node.sources, [&](size_t source) { return steps_[source].failed; }))
    throw AlreadyReported();
  for (int copy = 0; copy < copies(index); ++copy)
    if (isEntry || type->traits & RunsWithoutRows || rowsCanReach(index, copy)) {
      Step step(*this, index, copy);
      if (type->traits & ChangesWorld)
        compilation.changingSteps.push_back(step.origin()->path());
      type->lower(step);
      step.sendRejected();
    }
  if (!caller && std::ranges::contains(compilation.taps, node.name))
    tap(index);
}

void Lowering::tap(size_t index) {
  Step step(*this, index, 0);
  const Rows rows = step.merge(sent(index));
  std::vector<ExprPtr> values;
  for (const Column &column : rows.columns)
    values.push_back(valueOf(step, column));
  Call(step, "tap", {{"names", rows.names()}}).input(rows, std::move(values)).finish();
}

bool Lowering::lower() {
  if (!transformation.isJob())
    describeLogTables(compilation, transformation, variables, callers());
  StepObserver *const observer = compilation.observer;
  std::vector<size_t> wanted;
  for (size_t step = 0; step < steps_.size(); ++step)
    if (!observer || observer->wants(*this, step))
      wanted.push_back(step);
  for (size_t step : wanted)
    attempt(step, [&] { countCopies(step); });
  collapseCopies();
  for (size_t step : wanted) {
    attempt(step, [&] { lowerStep(step); });
    if (observer)
      observer->lowered(*this, step);
  }
  return std::ranges::none_of(steps_, &StepState::failed);
}

} // namespace ktrc::frontend
