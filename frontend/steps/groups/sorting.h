#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// The rows in the order of a key from values/keys.h. Rows with equal keys keep their order.
Rows sorted(Step &step, const Rows &rows, ExprPtr key);
/// Sorts by the column with the index, which holds the rows' former positions, and removes it.
Rows inFormerOrder(Step &step, Rows rows, size_t positions);

} // namespace ktrc::frontend
