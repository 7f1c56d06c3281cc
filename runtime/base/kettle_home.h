// What a user's Kettle home and settings say about where the compiler is to look. None of it is bound into a program.
#pragma once

#include "runtime/base/variables.h"

namespace ktrc::rt {

/// A property, or else the environment variable of that name, or else "".
std::string homeSetting(const Inputs &inputs, const char *name);
/// The items of such a setting, trimmed.
std::vector<std::string> homeList(const Inputs &inputs, const char *name, char separator = ',');
std::string kettleHome(const Inputs &inputs);
inline std::string kettleFolder(const Inputs &inputs) { return kettleHome(inputs) + "/.kettle"; }

/// These are "" if there is no such file.
std::string repositoriesFile(const Inputs &inputs);
std::string importRulesFile(const Inputs &inputs);

/// Changes when the compiler would look in other places for plugins, rules or repositories.
Settings homeFingerprint(const Inputs &inputs);

} // namespace ktrc::rt
