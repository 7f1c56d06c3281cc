// The text of a field, for the steps that write it out.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// The column with the mask, symbols, length and precision that an entry of a field list has, even where it has none.
Column withFormatOf(Xml field, Column column);

/// What Java's toString gives for a value of any type but Binary.
ExprPtr javaText(const Step &step, const ExprPtr &value);

} // namespace ktrc::frontend
