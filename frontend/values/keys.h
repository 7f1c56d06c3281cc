// Columns as one Binary key, so that operators which sort, group or join need only compare bytes. A key is never null.
// Two keys are comparable if their values have the same types and flags. "" and null are alike, unless
// KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL is set.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// Compares, with memcmp, as PDI compares the columns under their sort flags. No key is a prefix of another.
ExprPtr orderedKey(const Step &step, const std::vector<Column> &columns);
/// The same for one value. Keys may be joined with ir::concat.
ExprPtr orderedKey(const Step &step, ExprPtr value, const SortFlags &flags);

/// Equal exactly when the values are, whatever the columns' sort flags. Cheaper, but in no useful order.
ExprPtr equalityKey(const Step &step, const std::vector<Column> &columns);
ExprPtr equalityKey(const Step &step, ExprPtr value);

/// Equal exactly when orderedKey is, and cheaper where the flags allow.
ExprPtr groupingKey(const Step &step, const std::vector<Column> &columns);

} // namespace ktrc::frontend
