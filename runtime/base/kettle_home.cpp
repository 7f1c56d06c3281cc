#include "runtime/base/kettle_home.h"

#include <cstdlib>
#include <unistd.h>

namespace ktrc::rt {

std::string homeSetting(const Inputs &inputs, const char *name) {
  const auto found = inputs.properties.find(name);
  const char *inherited = std::getenv(name);
  return found != inputs.properties.end() ? found->second : inherited ? inherited : "";
}

std::vector<std::string> homeList(const Inputs &inputs, const char *name, char separator) {
  const std::string list = homeSetting(inputs, name);
  std::vector<std::string> items;
  for (std::string_view item : split(list, separator))
    if (!trimmed(item).empty())
      items.emplace_back(trimmed(item));
  return items;
}

std::string kettleHome(const Inputs &inputs) {
  const std::string home = homeSetting(inputs, "KETTLE_HOME");
  return home.empty() ? homeSetting(inputs, "user.home") : home;
}

static std::string ifExists(const std::string &path) { return access(path.c_str(), F_OK) == 0 ? path : ""; }

std::string repositoriesFile(const Inputs &inputs) {
  const std::string local = ifExists("repositories.xml");
  return local.empty() ? ifExists(kettleFolder(inputs) + "/repositories.xml") : local;
}

std::string importRulesFile(const Inputs &inputs) {
  const std::string named = homeSetting(inputs, "KTRC_IMPORT_RULES");
  return named.empty() ? ifExists(kettleFolder(inputs) + "/import-rules.xml") : named;
}

Settings homeFingerprint(const Inputs &inputs) {
  std::vector<std::string> facts = {kettleHome(inputs), repositoriesFile(inputs), importRulesFile(inputs)};
  for (const char *name : {"KTRC_PLUGIN_PATH", "KTRC_LIFECYCLE", "KETTLE_PLUGIN_BASE_FOLDERS", "KETTLE_PLUGIN_CLASSES",
                           "KETTLE_CORE_STEPS_FILE", "KETTLE_CORE_JOBENTRIES_FILE", "KETTLE_REPOSITORY"})
    facts.push_back(homeSetting(inputs, name));
  return facts;
}

} // namespace ktrc::rt
