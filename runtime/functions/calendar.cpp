#include "runtime/functions/calendar.h"

#include "runtime/base/settings.h"
#include "runtime/functions/date_text.h"

namespace ktrc::rt {

Checked<Date> fn::addTimeOfDay(Frame &frame, Date date, Text time, Text mask) {
  // The mask comes from a field, but seldom changes.
  thread_local std::optional<DateFormat> format;
  try {
    if (!format || format->mask() != mask)
      format.emplace(Settings{{"mask", mask}}, TimeZone());
  } catch (const Error &error) {
    return frame.fail(error.what());
  }
  const Checked<Timestamp> parsed = parseByFormat(frame, time, *format);
  return parsed.ok ? Checked<Date>(Date{shiftTime(date.milliseconds, toDate(parsed.value).milliseconds)}) : Failed();
}

Date fn::startOfDays(Date date, int64_t length, int64_t shift, int64_t firstDay, const TimeZone &zone) {
  const int64_t day = dayOf(zone.wallTime(date)), first = day - floorRemainder(weekdayOf(day) - firstDay, length);
  return zone.resolve((first + shift * length) * millisecondsPerDay).date;
}

Date fn::startOfMonths(Date date, int64_t length, int64_t shift, const TimeZone &zone) {
  const CivilDate day = civilFromDays(dayOf(zone.wallTime(date)));
  return zone.resolve(startOfMonth(day.year, ((day.month - 1) / length + shift) * length + 1) * millisecondsPerDay)
      .date;
}

} // namespace ktrc::rt
