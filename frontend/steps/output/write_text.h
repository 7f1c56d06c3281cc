#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// Writes the pieces of each row with rt::TextWriter, whose settings these are, and gives the rows to send on.
/// `fileName` is set if each row names its own file.
Rows writeText(Step &step, const Rows &rows, Settings settings, std::vector<ExprPtr> pieces,
               ExprPtr fileName = nullptr);

} // namespace ktrc::frontend
