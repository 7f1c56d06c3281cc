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

} // namespace ktrc::rt
