#pragma once

#include "runtime/engine/operator.h"
#include "runtime/job/result.h"

namespace ktrc::rt {

/// Puts result rows into an operator's first output, whose columns are `wanted`. Each is found by its name, unless
/// `byPosition`, or else at its position. It is an Error if its type differs.
void emitResultRows(const Task &task, const RowSlice &rows, const Settings &wanted, bool byPosition);

} // namespace ktrc::rt
