// OpenFormula as PDI evaluates it. A serial number counts days from 1 January 1900, and positions count from 1.
#pragma once

#include "runtime/time/calendar.h"
#include "runtime/value/big_number.h"
#include "runtime/value/function.h"

namespace ktrc::rt {

inline constexpr int64_t firstSerialDay = daysFromGregorian({1900, 1, 1});
/// The decimals of a quotient, and those of a result, which hide its rounding.
inline constexpr int32_t formulaQuotientScale = 40, formulaResultScale = 34;
BigNumber roundFormulaResult(TextBuilder &arena, BigNumber value);

namespace fn {

KTRC_FUNCTION inline BigNumber formulaResult(Frame &frame, BigNumber value) {
  return big::scale(value) <= formulaResultScale ? value : roundFormulaResult(frame.text, value);
}
KTRC_FUNCTION Checked<BigNumber> formulaDivide(Frame &frame, BigNumber a, BigNumber b);
/// It has the sign of `b`.
KTRC_FUNCTION Checked<BigNumber> formulaModulo(Frame &frame, BigNumber a, BigNumber b);
/// Rounds down, but not a value that only the rounding of a quotient keeps from being whole.
KTRC_FUNCTION BigNumber formulaFloor(Frame &frame, BigNumber value);
/// The nearest whole number away from zero whose remainder by 2 is the one given.
KTRC_FUNCTION BigNumber formulaToParity(Frame &frame, BigNumber value, int64_t remainder);
/// Reads a plain decimal, a percentage, or an ISO date or time as its serial number. What may be a local form of these
/// fails, and other text gives null.
KTRC_FUNCTION Checked<std::optional<BigNumber>> formulaNumberOfText(Frame &frame, Text text);

KTRC_FUNCTION BigNumber formulaSerial(Frame &frame, int64_t wall, bool withTime);
/// The same as an Integer, or null if it has a fraction.
KTRC_FUNCTION inline std::optional<int64_t> formulaWholeSerial(int64_t wall, bool withTime) {
  return withTime && timeOfDay(wall) != 0 ? std::nullopt : std::optional(dayOf(wall) - firstSerialDay);
}
/// Null unless the serial number is whole and within some 2,700 years.
KTRC_FUNCTION inline std::optional<Date> formulaDateOfWholeSerial(double serial, const TimeZone &zone) {
  if (!(__builtin_fabs(serial) < 1e6) || serial != __builtin_rint(serial))
    return std::nullopt;
  return zone.resolve((static_cast<int64_t>(serial) + firstSerialDay) * millisecondsPerDay).date;
}
KTRC_FUNCTION Checked<Date> formulaDateOfSerial(Frame &frame, BigNumber serial, const TimeZone &zone);
/// A month or a day out of range carries over.
KTRC_FUNCTION Checked<Date> formulaDate(Frame &frame, int64_t year, int64_t month, int64_t day, const TimeZone &zone);
/// Both give a time on the day whose serial number is 0. Parts out of range carry over.
KTRC_FUNCTION Checked<Date> formulaTime(Frame &frame, int64_t hours, int64_t minutes, int64_t seconds,
                                        const TimeZone &zone);
KTRC_FUNCTION Date formulaTimeOfDay(int64_t wall, const TimeZone &zone);
/// To the last working day before this one, so negative. Weekend 1 begins on Saturday, and weekend 2 on Friday.
KTRC_FUNCTION Checked<int64_t> formulaDaysToWorkday(Frame &frame, int64_t wall, int64_t weekend);
/// DATEDIF, between the days of two wall times. It is negative if `to` is the earlier.
KTRC_FUNCTION Checked<int64_t> formulaDateDifference(Frame &frame, int64_t from, int64_t to, Text unit);
KTRC_FUNCTION Checked<int64_t> formulaWeekday(Frame &frame, int64_t wall, int64_t numbering);

KTRC_FUNCTION Checked<Text> formulaMid(Frame &frame, Text text, int64_t start, int64_t count);
KTRC_FUNCTION Checked<Text> formulaRight(Frame &frame, Text text, int64_t count);
KTRC_FUNCTION Status formulaReplace(Frame &frame, TextBuilder &out, Text text, int64_t start, int64_t count, Text with);
/// Replaces one occurrence. They may overlap.
KTRC_FUNCTION Status formulaSubstitute(Frame &frame, TextBuilder &out, Text text, Text part, Text with, int64_t which);
KTRC_FUNCTION Status formulaRepeat(Frame &frame, TextBuilder &out, Text text, int64_t count);
KTRC_FUNCTION Checked<int64_t> formulaFind(Frame &frame, Text part, Text text, int64_t start);
KTRC_FUNCTION int64_t formulaCount(Text text, Text part);
/// Keeps the first character of each run of white space between words.
KTRC_FUNCTION void formulaTrim(TextBuilder &out, Text text);
/// Capitalises each run of letters, and lowers none.
KTRC_FUNCTION void formulaProper(TextBuilder &out, Text text);
/// Of the first character.
KTRC_FUNCTION Checked<int64_t> formulaCode(Frame &frame, Text text);
/// Drops control characters and unassigned ones.
KTRC_FUNCTION void formulaClean(TextBuilder &out, Text text);
/// Gives full-width ASCII, katakana and Japanese punctuation their half-width forms.
KTRC_FUNCTION void formulaHalfWidth(TextBuilder &out, Text text);
/// Whether a regular expression, in which `%` and `*` are any run of characters, matches somewhere in the text.
KTRC_FUNCTION Checked<bool> formulaLike(Frame &frame, Text text, Text pattern);

} // namespace fn
} // namespace ktrc::rt
