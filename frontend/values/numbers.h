// Integers, Numbers and BigNumbers as text.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

inline bool isNumeric(Type type) { return type == Type::Integer || type == Type::Number || type == Type::BigNumber; }

/// The format of a field that a step makes without setting a mask. A number then has the default mask, whatever its
/// length. In contrast, a step that sets an empty mask gets the leading zeros that the length implies.
Format defaultFormat(const Step &step, Type type);
/// The mask with which a number is written: its own, the one that its length and precision imply, or the default.
std::string numberMask(const Step &step, Type type, const Format &format);

/// Reads a String, already trimmed and not empty, as a number of the type.
ExprPtr parseNumeric(const Step &step, ExprPtr text, Type type, const Format &format);
ExprPtr formatNumeric(const Step &step, ExprPtr value, const Format &format);
/// Every byte that can occur in the text of a number of the type.
std::string bytesOfNumeric(const Step &step, Type type, const Format &format);

} // namespace ktrc::frontend
