// Dates and Timestamps as text, and the time zone in which they are read.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// Reads a String, already trimmed and not empty, as a Date or a Timestamp.
ExprPtr parseDate(const Step &step, ExprPtr text, Type type, const Format &format);
/// Writes a Date or a Timestamp.
ExprPtr formatDate(const Step &step, ExprPtr value, const Format &format);

} // namespace ktrc::frontend
