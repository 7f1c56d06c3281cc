// Where ktrc's parts are, and how one program hands over to another.
#pragma once

#include "runtime/base/library_folder.h"

#include <vector>

namespace ktrc::driver {

using rt::libraryFolder;
std::string compilerPath();
std::string launcherPath();

/// Replaces this process. A failure is an rt::Error.
[[noreturn]] void become(const std::string &program, const std::vector<std::string> &arguments);

} // namespace ktrc::driver
