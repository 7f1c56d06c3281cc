#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// Adds the rows, `times` over, to one of the step's rt::LineCounts: "read", "written" or "rejected". A step that reads
/// or writes a file or a table also counts them as its input or output.
void countRows(Step &step, const Rows &rows, std::string_view counter, size_t times = 1);

} // namespace ktrc::frontend
