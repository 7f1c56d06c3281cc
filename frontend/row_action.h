#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// Sends the rows through an rt::RowAction, and those that fail down the error hop, with the field and the code of
/// `rejection`. Gives the operator's own results, which have these types.
std::vector<ExprPtr> actOnRows(Step &step, Rows &rows, std::string name, Settings settings,
                               std::vector<ExprPtr> arguments, const std::vector<Type> &types, Rejection rejection);

} // namespace ktrc::frontend
