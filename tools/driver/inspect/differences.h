#pragma once

#include "frontend/transformation.h"

namespace ktrc::driver {

/// How the step's results differ from PDI's on good data, as far as its settings show. docs/differences.md has these,
/// and the cases that depend on the data.
std::vector<std::string_view> differencesOf(const frontend::StepNode &step);

} // namespace ktrc::driver
