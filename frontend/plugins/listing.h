// What `ktrc steps` and `ktrc plugins` show, and the manual's tables are made of.
#pragma once

#include "frontend/plugins/messages.h"

namespace ktrc::frontend::plugins {

struct Listed {
  Kind kind;
  std::string id, category, name, tooltip, origin = "built in", icon, errorHelp;
};

/// Each is listed, whether or not messages/ describes it.
std::vector<Listed> listBuiltIn(Messages &messages);
/// The built-in ones and the plugins, by kind and id.
std::vector<Listed> listAll(const Catalogue &catalogue, Messages &messages);
/// The declarations that cannot be read, and the ids that are declared twice.
std::vector<ir::Diagnostic> problemsOf(const Catalogue &catalogue);

} // namespace ktrc::frontend::plugins
