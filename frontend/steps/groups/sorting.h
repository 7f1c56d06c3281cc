#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// The rows in the order of a key from values/keys.h. Rows with equal keys keep their order.
Rows sorted(Step &step, const Rows &rows, ExprPtr key);

} // namespace ktrc::frontend
