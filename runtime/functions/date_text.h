// Dates and Timestamps to and from text. The layout and the format take the same mask.
#pragma once

#include "runtime/time/date_format.h"
#include "runtime/time/fixed_layout.h"
#include "runtime/value/function.h"

namespace ktrc::rt {

Checked<Timestamp> parseByFormat(Frame &frame, Text text, const DateFormat &format);

/// The instant, if the layout reads the text and the zone has that time.
[[gnu::always_inline]] inline std::optional<WallClock> parseByLayout(Text text, const DateReadLayout &layout,
                                                                     const TimeZone &zone) {
  const std::optional<WallClock> clock = layout.read(text);
  if (!clock)
    return std::nullopt;
  const TimeZone::Resolved resolved = zone.resolve(clock->milliseconds);
  return resolved.skipped ? std::nullopt : std::optional(WallClock{resolved.date.milliseconds, clock->nanoseconds});
}

/// False if the layout declines the date.
[[gnu::always_inline]] inline bool printByLayout(TextBuilder &out, Date date, int64_t nanoseconds,
                                                 const DateWriteLayout &layout, const TimeZone &zone) {
  const int64_t wall = zone.wallTime(date);
  if (!layout.accepts(wall)) [[unlikely]]
    return false;
  out.advanceTo(layout.write(out.reserve(fixed_layout::longest), wall, nanoseconds));
  return true;
}

namespace fn {

KTRC_FUNCTION inline Checked<Date> parseDate(Frame &frame, Text text, const DateReadLayout &layout,
                                             const DateFormat &format) {
  if (const std::optional<WallClock> utc = parseByLayout(text, layout, format.zone())) [[likely]]
    return Date{utc->milliseconds + utc->nanoseconds / nanosecondsPerMillisecond};
  const Checked<Timestamp> time = parseByFormat(frame, text, format);
  return time.ok ? Checked<Date>(toDate(time.value)) : Failed();
}

KTRC_FUNCTION inline Checked<Timestamp> parseTimestamp(Frame &frame, Text text, const DateReadLayout &layout,
                                                       const DateFormat &format) {
  if (const std::optional<WallClock> utc = parseByLayout(text, layout, format.zone())) [[likely]]
    return Timestamp{utc->milliseconds / millisecondsPerSecond, utc->nanoseconds};
  return parseByFormat(frame, text, format);
}

KTRC_FUNCTION inline void formatDate(TextBuilder &out, Date date, const DateWriteLayout &layout,
                                     const DateFormat &format) {
  if (!printByLayout(out, date, toTimestamp(date).nanoseconds, layout, format.zone()))
    format.print(out, date);
}

KTRC_FUNCTION inline void formatTimestamp(TextBuilder &out, Timestamp time, const DateWriteLayout &layout,
                                          const DateFormat &format) {
  if (!printByLayout(out, toDate(time), time.nanoseconds, layout, format.zone()))
    format.print(out, time);
}

/// Drops the zeros that end a fraction of a second, but not its first digit.
KTRC_FUNCTION inline Text trimSecondFraction(Text text) {
  while (text.ends_with('0') && !text.ends_with(".0"))
    text.remove_suffix(1);
  return text;
}

} // namespace fn
} // namespace ktrc::rt
