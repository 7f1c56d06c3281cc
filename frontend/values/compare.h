// PDI's comparison of two fields. The right one takes the type of the left, except that no number is narrowed, and the
// left one's sort flags apply. No result is null.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// The type in which the two are compared.
Type commonType(Type left, Type right);

/// An Integer: below, at or above 0. Null is below every value. Test it with is_less, is_equal and is_greater.
ExprPtr compare(const Step &step, const Column &left, const Column &right);
ExprPtr equal(const Step &step, const Column &left, const Column &right);

} // namespace ktrc::frontend
