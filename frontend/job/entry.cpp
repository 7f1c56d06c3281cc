#include "frontend/job/entry.h"

#include "frontend/lowering.h"

namespace ktrc::frontend {

static std::map<std::string, StepType> &types() {
  static std::map<std::string, StepType> byLowerId;
  return byLowerId;
}

bool registerEntryType(StepType type) { return types().emplace(rt::asciiLower(type.id), type).second; }

const StepType *findEntryType(std::string_view id) {
  const auto found = types().find(rt::asciiLower(id));
  return found == types().end() ? nullptr : &found->second;
}

std::vector<std::string> entryTypeIds() {
  std::vector<std::string> ids;
  for (const auto &[key, type] : types())
    ids.emplace_back(type.id);
  return ids;
}

void perform(Step &entry, std::string name, Settings settings) {
  Call(entry, std::move(name), std::move(settings)).finish();
}

void judge(Step &entry, const Rows &rows, ExprPtr isMet, bool isError) {
  Call(entry, "verdict", {{"is_error", isError}}).input(rows, {std::move(isMet)}).finish();
}

void markEntry(Step &entry, std::string_view flag, bool value) {
  entry.lowering().compilation.module.link.set(flag, value);
}

} // namespace ktrc::frontend
