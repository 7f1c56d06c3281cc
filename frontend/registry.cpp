#include "frontend/registry.h"

#include "runtime/base/strings.h"

#include <map>

namespace ktrc::frontend {

static std::map<std::string, StepType> &types() {
  static std::map<std::string, StepType> byLowerCaseId;
  return byLowerCaseId;
}

bool registerStepType(StepType type) { return types().emplace(rt::asciiLower(type.id), type).second; }

const StepType *findStepType(std::string_view id) {
  const auto found = types().find(rt::asciiLower(id));
  return found == types().end() ? nullptr : &found->second;
}

std::vector<std::string> stepTypeIds() {
  std::vector<std::string> ids;
  for (const auto &[key, type] : types())
    ids.emplace_back(type.id);
  return ids;
}

} // namespace ktrc::frontend
