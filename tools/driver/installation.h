// Where ktrc's parts are, and how one program hands over to another.
#pragma once

#include <string>
#include <vector>

namespace ktrc::driver {

/// lib/ktrc, which holds the compiler and the runtime.
std::string libraryFolder();
std::string compilerPath();
std::string launcherPath();

/// Replaces this process. A failure is an rt::Error.
[[noreturn]] void become(const std::string &program, const std::vector<std::string> &arguments);

} // namespace ktrc::driver
