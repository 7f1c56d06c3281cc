// PDI's conversions between types, as expressions. Each gives null for null, and fails on a value it cannot convert.
#pragma once

#include "frontend/values/numbers.h"

namespace ktrc::frontend {

/// The column's value in its own type. For a lazy column this is the conversion of its text.
ExprPtr valueOf(const Step &step, const Column &column);
/// The column's value in another type, under the column's own format: what PDI's getString, getInteger and the like
/// give.
ExprPtr valueAs(const Step &step, const Column &column, Type type);
/// Converts a value that has the given format.
ExprPtr convert(const Step &step, ExprPtr value, const Format &format, Type type);
/// PDI's getCompatibleString: as valueAs, but an Integer or a Number is written as Java writes it, and a Date with the
/// standard mask.
ExprPtr compatibleText(const Step &step, const Column &column);

/// Reads a String as an input step reads a cell: trimmed as the format says, and null if it is empty.
ExprPtr parse(const Step &step, ExprPtr text, Type type, const Format &format);

/// What a field of an input step says about nulls. Each is a String, or missing.
struct NullRules {
  /// The text that stands for null.
  ExprPtr nullIf;
  /// The text that is read in place of a null or an empty one.
  ExprPtr ifNull;
};
/// PDI's convertDataFromString. A text that is blank or is the `nullIf` gives null, or "" for a String.
ExprPtr parseWithNulls(const Step &step, ExprPtr text, Type type, const Format &format, const NullRules &rules = {});

/// Removes white space, as PDI's Const.trim does.
ExprPtr trimmed(ExprPtr text, Trim trim);
/// Whether PDI takes "" for null, as it does without KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL.
bool emptyIsNull(const Step &step);
/// The column's value, or null where PDI takes it for null.
ExprPtr valueOrNull(const Step &step, const Column &column);
/// PDI's isNull, for which "" may be null.
ExprPtr isNullValue(const Step &step, const Column &column);
/// A null of the type if the value is null, and otherwise a failure.
ExprPtr failUnlessNull(const ExprPtr &value, Type type, std::string_view message);

/// A constant of a step's settings, where an empty element means null.
inline ExprPtr textOrNull(const std::string &text) { return text.empty() ? ir::null(Type::String) : ir::string(text); }
/// What "set empty string" gives: "" in a String, and null in any other type.
inline ExprPtr emptyValue(Type type) { return type == Type::String ? ir::string("") : ir::null(type); }
/// Gives the column another value of its own type, which ends its laziness.
void setValue(Column &column, ExprPtr stored);
/// The length as an Integer, if it depends on variables; otherwise nothing.
inline ExprPtr lengthAtRun(const Format &format) {
  return format.length == Format::knownAtRun ? format.lengthAtRun : nullptr;
}

/// Nothing for "None" or a name that PDI does not know. A type that ktrc lacks is a compile error.
std::optional<Type> readType(const Step &step, Xml name);
/// From the tags that most steps' fields have: format, decimal, group, currency, length, precision and trim_type.
Format readFormat(Xml field);
Trim readTrim(Xml name);

} // namespace ktrc::frontend
