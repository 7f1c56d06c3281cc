#include "ir/external_code.h"

#include <map>

namespace ktrc::ir {

static auto &externalFunctions() {
  static std::map<std::string, std::pair<Function, std::vector<Parameter>>, std::less<>> byName;
  return byName;
}

void defineExternalFunction(const std::string &name, Type result, unsigned traits, std::vector<Parameter> parameters) {
  auto &[ownName, entry] = *externalFunctions().try_emplace(name).first;
  entry.second = std::move(parameters);
  entry.first = {ownName, result, traits, nullptr, entry.second};
}

const Function *findExternalFunction(std::string_view name) {
  const auto found = externalFunctions().find(name);
  return found == externalFunctions().end() ? nullptr : &found->second.first;
}

std::vector<std::string> &externalBitcode() {
  static std::vector<std::string> modules;
  return modules;
}

} // namespace ktrc::ir
