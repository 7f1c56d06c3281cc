// Dates and Timestamps as text, and the time zone in which they are read.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// Reads a String, already trimmed and not empty, as a Date or a Timestamp.
ExprPtr parseDate(const Step &step, ExprPtr text, Type type, const Format &format);
/// Writes a Date or a Timestamp.
ExprPtr formatDate(const Step &step, ExprPtr value, const Format &format);
/// Whether what formatDate writes could contain the byte.
bool dateTextMayContain(const Step &step, Type type, const Format &format, char byte);
/// Java's toString: "Wed Feb 03 04:05:06 UTC 2021" for a Date, and "2021-02-03 04:05:06.5" for a Timestamp.
ExprPtr javaDateText(ExprPtr value);

/// The settings of an rt::DateFormat, for an operator that needs one of its own.
Settings dateFormatSettings(const Step &step, Type type, const Format &format);
/// The operand for a function's rt::TimeZone. An empty id means the run's zone.
ExprPtr timeZone(const std::string &id = "");
/// What a clock in the zone shows at a Date, as the Integer that the `wall_*` functions take apart.
ExprPtr wallTime(ExprPtr date, const std::string &zone = "");
/// The Date at which the run starts. It is the same for every step.
ExprPtr startOfRun(Step &step);

} // namespace ktrc::frontend
