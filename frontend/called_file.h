#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// The path of the file that a step calls, by file name or by its name and folder in a repository. `nameTag` holds
/// that name, and `extension` is ".ktr" or ".kjb".
std::string calledFile(const Step &step, std::string_view nameTag, std::string_view extension);

} // namespace ktrc::frontend
