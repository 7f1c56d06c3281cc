// OpenFormula as PDI evaluates it. A serial number counts days from 1 January 1900, and positions count from 1.
#pragma once

#include "runtime/time/calendar.h"
#include "runtime/value/big_number.h"
#include "runtime/value/function.h"

namespace ktrc::rt {

/// The decimals of a quotient, and those of a result, which hide its rounding.
inline constexpr int32_t formulaQuotientScale = 40, formulaResultScale = 34;
BigNumber roundFormulaResult(TextBuilder &arena, BigNumber value);

namespace fn {

KTRC_FUNCTION inline BigNumber formulaResult(Frame &frame, BigNumber value) {
  return big::scale(value) <= formulaResultScale ? value : roundFormulaResult(frame.text, value);
}
KTRC_FUNCTION Checked<BigNumber> formulaDivide(Frame &frame, BigNumber a, BigNumber b);
/// The Number nearest to the formulaResult of a quotient.
KTRC_FUNCTION Checked<double> formulaDivideToNumber(Frame &frame, BigNumber a, BigNumber b);
/// It has the sign of `b`.
KTRC_FUNCTION Checked<BigNumber> formulaModulo(Frame &frame, BigNumber a, BigNumber b);
/// Rounds down, but not a value that only the rounding of a quotient keeps from being whole.
KTRC_FUNCTION BigNumber formulaFloor(Frame &frame, BigNumber value);
/// Reads a plain decimal, or an ISO date as its serial number. Other forms of these fail, and other text gives null.
KTRC_FUNCTION Checked<std::optional<BigNumber>> formulaNumberOfText(Frame &frame, Text text);

KTRC_FUNCTION BigNumber formulaSerial(Frame &frame, int64_t wall, bool withTime);
KTRC_FUNCTION Checked<Date> formulaDateOfSerial(Frame &frame, BigNumber serial, const TimeZone &zone);
/// A month or a day out of range carries over.
KTRC_FUNCTION Checked<Date> formulaDate(Frame &frame, int64_t year, int64_t month, int64_t day, const TimeZone &zone);
/// DATEDIF, between two wall times.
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

} // namespace fn
} // namespace ktrc::rt
