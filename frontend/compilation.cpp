#include "frontend/compilation.h"

#include "frontend/called_file.h"
#include "frontend/db/secrets.h"
#include "frontend/inject/stages.h"
#include "frontend/inject/template.h"
#include "frontend/job/callees.h"
#include "frontend/job/job.h"
#include "frontend/lowering.h"
#include "frontend/plugins/hooks.h"
#include "frontend/plugins/rules.h"
#include "frontend/scopes.h"
#include "runtime/base/files.h"
#include "runtime/base/missing_input.h"
#include "runtime/job/callee.h"

#include <algorithm>

namespace ktrc::frontend {

Compilation::Compilation(rt::Inputs given, std::vector<std::string> taps)
    : inputs(std::move(given)), taps(std::move(taps)) {
  inputs.asked = &boundNames;
}

static std::string readSource(const std::string &path) {
  if (path != "-")
    return rt::readFile(path);
  static const std::string input = rt::readFile("/dev/stdin");
  return input;
}

const std::string &Compilation::read(const std::string &path) {
  const auto known = files.find(path);
  return known != files.end() ? known->second : files.emplace(path, readSource(path)).first->second;
}

const Transformation &Compilation::load(const std::string &path) {
  const auto [entry, isNew] = transformations_.try_emplace(path, path, read(path));
  if (isNew)
    plugins::checkImportRules(*this, entry->second.xml());
  return entry->second;
}

void Compilation::report(ir::Diagnostic diagnostic) {
  // Each copy of a step, and each call of a mapping, would say the same.
  const auto isSame = [&](const ir::Diagnostic &other) {
    return other.message == diagnostic.message && other.position.line == diagnostic.position.line &&
           other.position.file == diagnostic.position.file;
  };
  if (std::ranges::none_of(diagnostics, isSame))
    diagnostics.push_back(std::move(diagnostic));
}

bool Compilation::failed() const {
  return std::ranges::contains(diagnostics, ir::Diagnostic::Error, &ir::Diagnostic::severity);
}

void Compilation::recordBoundValues() {
  inputs.asked = nullptr;
  std::ranges::sort(boundNames);
  boundNames.erase(std::unique(boundNames.begin(), boundNames.end()), boundNames.end());
  for (const std::string &name : boundNames) {
    const Settings &definition = module.scopes.front()->settings["define"][name];
    // A source folder has done its work once the files in it are compiled, and may then be moved for the data's sake.
    if (definition["from"].text() == "property")
      continue;
    const bool isParameter = definition["from"].text() == "parameter";
    std::optional<std::string> value = isParameter ? inputs.parameter(name) : inputs.property(name);
    if (isParameter && value.value_or("").empty())
      value = definition["value"].text();
    module.bound.push(
        {{"name", name}, {"value", value.value_or("")}, {"parameter", isParameter}, {"undefined", !value}});
  }
}

std::unique_ptr<Compilation> Compilation::beginPart(rt::Inputs given) const {
  auto part = std::make_unique<Compilation>(std::move(given), std::vector<std::string>());
  part->callees = Ignore;
  part->depth = depth + 1;
  part->isOffline = isOffline;
  part->observer = observer;
  part->countsRows = countsRows;
  part->ignoresSnapshots = ignoresSnapshots;
  part->described = described;
  part->secrets = secrets;
  return part;
}

void Compilation::endPart(const Compilation &part) {
  files.insert(part.files.begin(), part.files.end());
  for (const auto &[path, snapshot] : part.described)
    described[path] = snapshot;
  secrets.insert(part.secrets.begin(), part.secrets.end());
  secretVariables.insert(secretVariables.end(), part.secretVariables.begin(), part.secretVariables.end());
  changingSteps.insert(changingSteps.end(), part.changingSteps.begin(), part.changingSteps.end());
  isReusable = isReusable && part.isReusable;
}

bool Compilation::lowerWith(const std::function<void()> &action) {
  try {
    action();
    if (callees != Ignore && (!failed() || module.kind == ir::Module::Job))
      gatherCallees(*this);
    std::vector<Xml> roots;
    for (const auto &[file, loaded] : transformations_)
      roots.push_back(loaded.xml());
    withholdStoredPasswords(*this, roots);
    recordBoundValues();
  } catch (const ir::CompileError &error) {
    report(error.diagnostic);
  } catch (const rt::Error &error) {
    if (dynamic_cast<const rt::MissingInput *>(&error))
      missingInputs.emplace_back(error.what());
    report({ir::Diagnostic::Error, {}, error.what(), rt::CannotLoad});
  }
  return !failed();
}

void Compilation::lowerFile(const std::string &path) {
  const Transformation &transformation = load(path);
  module.name = transformation.name;
  for (const std::string &tap : taps)
    if (!std::ranges::contains(transformation.steps, tap, &StepNode::name))
      throw rt::Error("no step called ", rt::quote(tap), " runs, so it cannot be tapped",
                      ir::suggestion(tap, transformation.stepNames()));
  if (callees == Check && module.link["call"]["rest"].isMissing())
    keepFirstStage(*this, transformations_.at(path));
  if (transformation.isJob())
    lowerJob(*this, transformation);
  else
    Lowering(*this, transformation, topScope(transformation), module.ops, nullptr).lower();
}

bool Compilation::lower(const std::string &path) {
  return lowerWith([&] {
    lowerFile(path);
    plugins::addLifecyclePlugins(*this);
  });
}

bool Compilation::lowerCall(const Settings &call) {
  return lowerWith([&] {
    const bool isEntry = !call["entry"].isMissing(), wantsJob = call["extension"].text() == ".kjb";
    const std::string path = isEntry ? call["name"].text() : findCalledFile(*this, call);
    if (isEntry) {
      lowerEntry(*this, load(path), call["entry"].integer());
    } else if (load(path).isJob() != wantsJob) {
      throw rt::Error(rt::quote(path), " is not a ", wantsJob ? "job" : "transformation");
    } else {
      rt::enterFolderOf(path, wantsJob, inputs);
      const bool isSecondStage = !call["rest"].isMissing();
      if (isSecondStage)
        keepSecondStage(*this, transformations_.at(path), call);
      if (call["inject"].isMissing() || isSecondStage)
        lowerFile(path);
      else
        lowerTemplate(*this, transformations_.at(path), call);
    }
    module.link.set("call", call).set("file", path);
  });
}

} // namespace ktrc::frontend
