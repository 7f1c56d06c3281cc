#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// The settings of an rt::TextFormat, from a Text file input step with these columns.
Settings readTextFileFormat(const Step &step, const std::vector<Column> &columns);

} // namespace ktrc::frontend
