// The two ways to declare a plugin. A malformed declaration is a CompileError.
#pragma once

#include "frontend/plugins/catalogue.h"

namespace ktrc::frontend::plugins {

/// Finds each KTRC_PLUGIN by its tokens, in microseconds where Clang would take a second.
std::vector<Plugin> readAnnotations(const std::string &path, std::string_view source);
/// Reads a plugin.xml, which declares one of `folderKind`, a kettle-steps.xml or a kettle-job-entries.xml.
std::vector<Plugin> readPluginXml(const std::string &path, std::string_view bytes, Kind folderKind);

bool isSourceFile(std::string_view path);
/// The file `a/b/C.cpp` or `C.cpp` in the folder, for the class `a.b.C`, or "".
std::string sourceOfClass(const std::string &folder, std::string_view className);

} // namespace ktrc::frontend::plugins
