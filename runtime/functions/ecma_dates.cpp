#include "runtime/functions/ecma_dates.h"

#include "runtime/functions/ecmascript.h"
#include "runtime/script/pdi_dates.h"

#include <cmath>

namespace ktrc::rt {

double fn::ecmaMakeTime(double year, double month, double day, double hour, double minute, double second,
                        double millisecond) {
  constexpr double mostMonths = 1e8;
  const double months = std::trunc(year) * 12 + std::trunc(month);
  if (!(std::fabs(months) < mostMonths))
    return NAN;
  const auto count = static_cast<int64_t>(months);
  const int64_t first = daysFromGregorian({floorDivide(count, 12), static_cast<int>(floorRemainder(count, 12)) + 1, 1});
  const double clock = std::trunc(hour) * millisecondsPerHour + std::trunc(minute) * millisecondsPerMinute +
                       std::trunc(second) * millisecondsPerSecond + std::trunc(millisecond);
  return ecmaClipTime((static_cast<double>(first - 1) + std::trunc(day)) * millisecondsPerDay + clock);
}

Checked<Date> fn::scriptDateAdd(Frame &frame, Date date, int64_t unit, double count, const TimeZone &zone) {
  constexpr int64_t lastTime = 8'640'000'000'000'000;
  const auto whole = static_cast<int32_t>(std::clamp<int64_t>(ecma::toPosition(count), INT32_MIN, INT32_MAX));
  const Date result = script::dateAdd(zone, date, static_cast<script::DateUnit>(unit), whole);
  if (std::abs(result.milliseconds) > lastTime)
    return frame.fail("adding ", whole, " gives a date beyond JavaScript's range");
  return result;
}

int64_t fn::scriptDateDiff(Date from, Date to, int64_t unit, const TimeZone &zone) {
  return script::dateDiff(zone, from, to, static_cast<script::DateUnit>(unit));
}

std::optional<Date> fn::scriptTruncDate(Date date, int64_t level, const TimeZone &zone) {
  return script::truncDate(zone, date, level);
}

int64_t fn::scriptDayNumber(Date date, Text within, const TimeZone &zone) {
  return script::getDayNumber(zone, date, within);
}

bool fn::scriptIsWorkingDay(Date date, const TimeZone &zone) { return script::isWorkingDay(zone, date); }

} // namespace ktrc::rt
