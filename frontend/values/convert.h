// PDI's conversions between types, as expressions. Each gives null for null, and fails on a value it cannot convert.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// The column's value in its own type. For a lazy column this is the conversion of its text.
ExprPtr valueOf(const Step &step, const Column &column);
/// The column's value in another type, under the column's own format: what PDI's getString, getInteger and the like
/// give.
ExprPtr valueAs(const Step &step, const Column &column, Type type);
/// Converts a value that has the given format.
ExprPtr convert(const Step &step, ExprPtr value, const Format &format, Type type);

/// Reads a String as an input step reads a cell: trimmed as the format says, and null if it is empty.
ExprPtr parse(const Step &step, ExprPtr text, Type type, const Format &format);

/// Nothing for "None" or a name that PDI does not know. A type that ktrc lacks is a compile error.
std::optional<Type> readType(const Step &step, Xml name);
/// From the tags that most steps' fields have: format, decimal, group, currency, length, precision and trim_type.
Format readFormat(Xml field);
Trim readTrim(Xml name);

} // namespace ktrc::frontend
