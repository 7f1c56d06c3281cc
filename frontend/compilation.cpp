#include "frontend/compilation.h"

#include "frontend/db/secrets.h"
#include "frontend/lowering.h"
#include "frontend/scopes.h"
#include "runtime/base/files.h"

#include <algorithm>

namespace ktrc::frontend {

Compilation::Compilation(rt::Inputs given, std::vector<std::string> taps)
    : inputs(std::move(given)), taps(std::move(taps)) {
  inputs.asked = &boundNames;
}

const std::string &Compilation::read(const std::string &path) {
  const auto known = files.find(path);
  return known != files.end() ? known->second : files.emplace(path, rt::readFile(path)).first->second;
}

const Transformation &Compilation::load(const std::string &path) {
  return transformations_.try_emplace(path, path, read(path)).first->second;
}

void Compilation::report(ir::Diagnostic diagnostic) {
  // Each copy of a step, and each call of a mapping, would say the same.
  const auto isSame = [&](const ir::Diagnostic &other) {
    return other.message == diagnostic.message && other.position.line == diagnostic.position.line;
  };
  if (std::ranges::none_of(diagnostics, isSame))
    diagnostics.push_back(std::move(diagnostic));
}

bool Compilation::failed() const {
  return std::ranges::count(diagnostics, ir::Diagnostic::Error, &ir::Diagnostic::severity) > 0;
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

bool Compilation::lower(const std::string &path) {
  try {
    const Transformation &transformation = load(path);
    module.name = transformation.name;
    for (const std::string &tap : taps)
      if (!std::ranges::count(transformation.steps, tap, &StepNode::name))
        throw rt::Error("no step called ", rt::quote(tap), " runs, so it cannot be tapped",
                        ir::suggestion(tap, transformation.stepNames()));
    Lowering(*this, transformation, topScope(transformation), module.ops, nullptr).lower();
    std::vector<Xml> roots;
    for (const auto &[file, loaded] : transformations_)
      roots.push_back(loaded.xml());
    withholdStoredPasswords(*this, roots);
    recordBoundValues();
  } catch (const ir::CompileError &error) {
    report(error.diagnostic);
  } catch (const rt::Error &error) {
    report({ir::Diagnostic::Error, {}, error.what(), rt::CannotLoad});
  }
  return !failed();
}

} // namespace ktrc::frontend
