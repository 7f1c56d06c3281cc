// The date functions that PDI gives to scripts, for compiled and interpreted scripts alike.
#pragma once

#include "runtime/time/calendar.h"

namespace ktrc::rt::script {

enum class DateUnit : uint8_t { Year, Month, Week, Day, WorkingDay, Hour, Minute, Second, Unknown };

/// From "y", "m", "w", "d", "wd", "hh", "mi" or "ss", in any case.
DateUnit dateUnitNamed(Text name);

/// An unknown unit adds nothing.
Date dateAdd(const TimeZone &zone, Date date, DateUnit unit, int32_t count);
/// On the wall clock. Years and months ignore the day, working days have no sign, and an unknown unit is days.
int64_t dateDiff(const TimeZone &zone, Date from, Date to, DateUnit unit);
/// Levels 0 to 5 go back to the start of the second, minute, hour, day, month and year. Nothing for another level.
std::optional<Date> truncDate(const TimeZone &zone, Date date, int64_t level);
/// The day within the month ("m"), the week ("w") or else the year; or with "wm", which such weekday of the month.
int getDayNumber(const TimeZone &zone, Date date, Text within);
bool isWorkingDay(const TimeZone &zone, Date date);

} // namespace ktrc::rt::script
