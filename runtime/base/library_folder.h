#pragma once

#include <string>

namespace ktrc::rt {

/// For ktrc's own programs: lib/ktrc, which holds the compiler and the runtime.
std::string libraryFolder();

} // namespace ktrc::rt
