// Finds the rows of a stream while compiling, where they follow from data grids, constants and variables.
#pragma once

#include "frontend/lowering.h"

namespace ktrc::frontend {

/// For each of the Strings, a list of its value in each row. Nothing if only a run can tell. The variables that it
/// reads become bound, and one that is not defined may be an rt::MissingInput.
std::optional<std::vector<Settings>> constantTexts(Lowering &lowering, const Rows &rows,
                                                   const std::vector<ExprPtr> &texts);

} // namespace ktrc::frontend
