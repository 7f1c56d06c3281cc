#pragma once

#include "tools/plugin/plugin_class.h"

namespace ktrc::scan {

/// The C++ that follows a plugin's source and joins it to ktrc, out of runtime/plugin/glue.h. `function` is the name by
/// which the IR will know it. `libraries` are for the linker.
std::string writeGlue(const PluginRequest &request, const PluginClass &plugin, const std::string &function,
                      const std::vector<std::string> &libraries);

} // namespace ktrc::scan
