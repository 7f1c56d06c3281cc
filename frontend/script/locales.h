#pragma once

#include "frontend/script/survey.h"

namespace ktrc::frontend {

/// The runtime has no locale data, so it is given that of every locale that the scripts may name.
Settings localesOf(const Step &step, const std::vector<survey::Script> &scripts);

} // namespace ktrc::frontend
