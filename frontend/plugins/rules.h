#pragma once

#include "frontend/compilation.h"

namespace ktrc::frontend::plugins {

/// Checks a <transformation> or a <job> against the import rules, if there are any, and reports what they find.
void checkImportRules(Compilation &compilation, Xml file);
std::vector<std::string> standardRuleIds();

} // namespace ktrc::frontend::plugins
