// The kinds of plugin that need one call each from the rest of the frontend.
#pragma once

#include "frontend/compilation.h"

namespace ktrc::frontend::plugins {

/// Adds the Lifecycle plugins that KTRC_LIFECYCLE names to the executable. One that is merely there does not run.
void addLifecyclePlugins(Compilation &compilation);

/// The JDBC URL that a Database plugin makes of a <connection>, with its variables unexpanded.
/// Errors point to `where`, as the connection's own lines could show its password.
std::string pluginUrl(Compilation &compilation, Xml connection, Xml where);
/// The value of one of a <connection>'s attributes.
Xml connectionAttribute(Xml connection, std::string_view code);

} // namespace ktrc::frontend::plugins
