// Methods of the Java classes that expressions and scripts both borrow.
#pragma once

#include "runtime/text/unicode.h"
#include "runtime/value/big_number.h"
#include "runtime/value/function.h"

namespace ktrc::rt::fn {

/// Normalizer.normalize. The form is NFC, NFD, NFKC or NFKD.
KTRC_FUNCTION Checked<Text> stringNormalize(Frame &frame, Text text, Text form);
/// String's methods, for a pattern that comes from the row.
KTRC_FUNCTION Checked<Text> stringReplaceMatches(Frame &frame, Text text, Text pattern, Text replacement,
                                                 bool firstOnly);
/// Gives Parts.
KTRC_FUNCTION Checked<Binary> stringSplitAtMatches(Frame &frame, Text text, Text pattern, int64_t limit);

/// StringBuilder.replace, which serves for insert and delete too. `end` may be beyond the text.
KTRC_FUNCTION Status builderReplace(Frame &frame, TextBuilder &out, Text text, int64_t begin, int64_t end, Text with);
KTRC_FUNCTION Status builderDeleteAt(Frame &frame, TextBuilder &out, Text text, int64_t position);
KTRC_FUNCTION void builderReverse(TextBuilder &out, Text text);

KTRC_FUNCTION inline bool characterIsDigit(int64_t c) { return c >= 0 && c <= 0x10FFFF && isDigit(c); }
KTRC_FUNCTION inline bool characterIsLetter(int64_t c) { return c >= 0 && c <= 0x10FFFF && isLetter(c); }
KTRC_FUNCTION inline bool characterIsWhitespace(int64_t c) { return c >= 0 && c <= 0x10FFFF && isWhitespace(c); }
KTRC_FUNCTION inline int64_t characterToUpper(int64_t c) { return c >= 0 && c <= 0x10FFFF ? toUpper(c) : c; }
KTRC_FUNCTION inline int64_t characterToLower(int64_t c) { return c >= 0 && c <= 0x10FFFF ? toLower(c) : c; }

/// With `bits` other than 0, it writes so many low bits as an unsigned number. A radix outside 2 to 36 is 10.
KTRC_FUNCTION void longToText(TextBuilder &out, int64_t value, int64_t radix, int64_t bits);
KTRC_FUNCTION Checked<int64_t> longOfText(Frame &frame, Text text, int64_t radix);

/// The double that has the text of the float: 0.1 for 0.1f.
KTRC_FUNCTION double floatAsWritten(double value);

KTRC_FUNCTION Checked<BigNumber> decimalPower(Frame &frame, BigNumber value, int64_t exponent);
/// scaleByPowerOfTen.
KTRC_FUNCTION Checked<BigNumber> decimalTimesPowerOfTen(Frame &frame, BigNumber value, int64_t places);
/// movePointRight, which leaves no scale below 0.
KTRC_FUNCTION Checked<BigNumber> decimalMovePoint(Frame &frame, BigNumber value, int64_t places);
/// Both work under a MathContext: a precision that is 0 for none, and the number of an rt::Rounding.
KTRC_FUNCTION Checked<BigNumber> decimalRound(Frame &frame, BigNumber value, int64_t precision, int64_t mode);
KTRC_FUNCTION Checked<BigNumber> decimalDivideToPrecision(Frame &frame, BigNumber a, BigNumber b, int64_t precision,
                                                          int64_t mode);

} // namespace ktrc::rt::fn
