#include "runtime/functions/formulas.h"

#include "runtime/functions/java_numbers.h"
#include "runtime/functions/java_strings.h"
#include "runtime/functions/text.h"
#include "runtime/text/unicode.h"

#include <cmath>

namespace ktrc::rt {

constexpr int64_t firstSerialDay = daysFromGregorian({1900, 1, 1});

/// Without zeros at the end of its fraction.
static BigNumber shortened(TextBuilder &arena, BigNumber value) {
  value = big::stripZeros(arena, value);
  return big::scale(value) < 0 ? big::dropZeroFraction(arena, value) : value;
}

/// For a mode that always succeeds.
static BigNumber rescaled(TextBuilder &arena, BigNumber value, int32_t scale, Rounding mode) {
  return big::setScale(arena, value, scale, mode).value_or(value);
}

BigNumber roundFormulaResult(TextBuilder &arena, BigNumber value) {
  if (big::setScale(arena, value, formulaResultScale, Rounding::Unnecessary))
    return value;
  // PDI takes half a unit from a negative value, and then still rounds it down.
  const BigNumber half = big::fromInteger(arena, big::sign(value) * 5, formulaResultScale + 1);
  return shortened(arena, rescaled(arena, big::add(arena, value, half), formulaResultScale, Rounding::Floor));
}

/// The unscaled value, if a double holds it exactly.
static std::optional<int64_t> shortDigits(BigNumber value) {
  constexpr int64_t limit = int64_t{1} << 53;
  const __int128 digits = big::lowBits(value);
  return big::isSmall(value) && digits > -limit && digits < limit ? std::optional<int64_t>(digits) : std::nullopt;
}

/// A quotient that soon ends, as it does if the divisor's factors other than 2 and 5 divide the dividend.
static std::optional<BigNumber> shortQuotient(TextBuilder &arena, BigNumber a, BigNumber b) {
  const std::optional<int64_t> dividend = shortDigits(a), divisor = shortDigits(b);
  if (!dividend || !divisor || *divisor == 0)
    return std::nullopt;
  int64_t rest = *divisor, factor = 1, scale = int64_t{big::scale(a)} - big::scale(b);
  for (; rest % 2 == 0 || rest % 5 == 0; ++scale) {
    const int64_t part = rest % 10 == 0 ? 10 : rest % 2 == 0 ? 2 : 5;
    rest /= part;
    if (__builtin_mul_overflow(factor, 10 / part, &factor))
      return std::nullopt;
  }
  if (*dividend % rest != 0 || scale > formulaQuotientScale || scale < -formulaQuotientScale)
    return std::nullopt;
  return big::fromInteger(arena, __int128{*dividend / rest} * factor, static_cast<int32_t>(scale));
}

/// Divides in doubles, where the decimal roundings cannot matter. A quotient q of whole numbers n / d is at least
/// q / d * 2^-54 from halfway between two doubles, and those roundings move it by less than 2e-34.
static std::optional<double> nearestQuotient(BigNumber a, BigNumber b) {
  const std::optional<int64_t> dividend = shortDigits(a), divisor = shortDigits(b);
  const int64_t shift = int64_t{big::scale(a)} - big::scale(b);
  if (!dividend || !divisor || *divisor == 0 || std::abs(shift) >= std::ssize(powersOfTen))
    return std::nullopt;
  const double n = static_cast<double>(*dividend) * powersOfTen[std::max<int64_t>(-shift, 0)];
  const double d = static_cast<double>(*divisor) * powersOfTen[std::max<int64_t>(shift, 0)];
  if (std::abs(n) >= 0x1p53 || std::abs(d) >= 0x1p53 || (n != 0 && std::abs(n / d) < std::abs(d) * 1e-17))
    return std::nullopt;
  return n / d + 0.0;
}

static int monthLength(int64_t year, int64_t month) {
  return static_cast<int>(startOfMonth(year, month + 1) - startOfMonth(year, month));
}

/// Whole periods of `length` months. A day that a short month on the way has cut back stays so.
static int64_t periodsBetween(CivilDate from, CivilDate to, int64_t length) {
  constexpr int shortestMonth = 28;
  const int64_t months = (to.year - from.year) * 12 + to.month - from.month;
  for (int64_t passed = length; passed <= months && from.day > shortestMonth; passed += length) {
    from.day = std::min(from.day, monthLength(from.year, from.month + passed));
    if (length > 1)
      break;
  }
  return (months - (from.day > to.day)) / length;
}

/// "2020-02-29", perhaps followed by " 13:45:10", as a wall time.
static std::optional<int64_t> readIsoTime(Text text) {
  constexpr Text layout = "0000-00-00 00:00:00";
  const auto fits = [](char c, char model) { return model == '0' ? c >= '0' && c <= '9' : c == model; };
  if ((text.size() != layout.find(' ') && text.size() != layout.size()) ||
      !std::equal(text.begin(), text.end(), layout.begin(), fits))
    return std::nullopt;
  const auto at = [&](size_t start, size_t size = 2) {
    return static_cast<int>(start < text.size() ? toInteger(text.substr(start, size)).value_or(0) : 0);
  };
  const CivilDate date{at(0, 4), at(5), at(8)};
  if (date.month < 1 || date.month > 12 || civilFromDays(daysFromCivil(date)) != date || at(11) > 23 || at(14) > 59 ||
      at(17) > 59)
    return std::nullopt;
  return daysFromCivil(date) * millisecondsPerDay + ((at(11) * 60 + at(14)) * 60 + at(17)) * millisecondsPerSecond;
}

/// Whether some locale might read the text as a number, a date or a time. A code such as "A1" is none.
static bool mayBeLocalNumber(Text text) {
  const bool hasLetter = std::ranges::any_of(text, [](char c) { return isAsciiByte(c) && isLetter(c); });
  return text.find_first_of("0123456789") != Text::npos && (!hasLetter || text.find_first_of(" :-.") != Text::npos);
}

static Failed failRange(Frame &frame, int64_t start, int64_t count) {
  return start < 1 ? frame.fail("the position ", start, " is below 1")
                   : frame.fail("the count ", count, " is negative");
}

namespace fn {

Checked<BigNumber> formulaDivide(Frame &frame, BigNumber a, BigNumber b) {
  if (const std::optional<BigNumber> quotient = shortQuotient(frame.text, a, b))
    return shortened(frame.text, *quotient);
  const Checked<BigNumber> quotient =
      decimalDivideToScale(frame, a, b, formulaQuotientScale, static_cast<int64_t>(Rounding::HalfUp));
  return quotient.ok ? shortened(frame.text, quotient.value) : quotient;
}

Checked<double> formulaDivideToNumber(Frame &frame, BigNumber a, BigNumber b) {
  if (const std::optional<double> quotient = nearestQuotient(a, b))
    return *quotient;
  const Checked<BigNumber> quotient = formulaDivide(frame, a, b);
  return quotient.ok ? Checked<double>(big::toNumber(formulaResult(frame, quotient.value))) : Failed();
}

Checked<BigNumber> formulaModulo(Frame &frame, BigNumber a, BigNumber b) {
  const Checked<BigNumber> times = decimalDivideToScale(frame, a, b, 0, static_cast<int64_t>(Rounding::Floor));
  return times.ok ? big::subtract(frame.text, a, big::multiply(frame.text, b, times.value)) : times;
}

BigNumber formulaFloor(Frame &frame, BigNumber value) {
  constexpr int32_t toleranceScale = formulaQuotientScale - 1;
  if (big::scale(value) >= toleranceScale && big::sign(value) > 0)
    value = big::add(frame.text, value, big::fromInteger(frame.text, 5, toleranceScale));
  return rescaled(frame.text, value, 0, Rounding::Floor);
}

Checked<std::optional<BigNumber>> formulaNumberOfText(Frame &frame, Text text) {
  if (const std::optional<BigNumber> number = big::parse(frame.text, text))
    return number;
  if (const std::optional<int64_t> wall = readIsoTime(text))
    return formulaSerial(frame, *wall, true);
  if (!mayBeLocalNumber(text))
    return std::nullopt;
  return frame.fail(quote(text), " is neither a plain number nor a date as yyyy-MM-dd");
}

BigNumber formulaSerial(Frame &frame, int64_t wall, bool withTime) {
  const BigNumber day = big::fromInteger(frame.text, dayOf(wall) - firstSerialDay);
  if (!withTime)
    return day;
  const BigNumber time = big::fromInteger(frame.text, timeOfDay(wall));
  const BigNumber whole = big::fromInteger(frame.text, millisecondsPerDay);
  return big::add(frame.text, day,
                  big::divideToScale(frame.text, time, whole, formulaQuotientScale, Rounding::HalfUp).value_or(time));
}

Checked<Date> formulaDateOfSerial(Frame &frame, BigNumber serial, const TimeZone &zone) {
  const BigNumber time = big::multiply(frame.text, serial, big::fromInteger(frame.text, millisecondsPerDay));
  if (const std::optional<int64_t> wall = big::toInteger(rescaled(frame.text, time, 0, Rounding::HalfUp)))
    return zone.resolve(shiftTime(*wall, firstSerialDay * millisecondsPerDay)).date;
  return frame.fail(big::plainText(serial), " is beyond the range of dates");
}

Checked<Date> formulaDate(Frame &frame, int64_t year, int64_t month, int64_t day, const TimeZone &zone) {
  constexpr int64_t limit = 100'000'000;
  if (std::min({year, month, day}) < -limit || std::max({year, month, day}) > limit)
    return frame.fail(year, "-", month, "-", day, " is beyond the range of dates");
  return zone.resolve((startOfMonth(year, month) + day - 1) * millisecondsPerDay).date;
}

Checked<int64_t> formulaDateDifference(Frame &frame, int64_t from, int64_t to, Text unit) {
  const int64_t sign = from < to ? 1 : -1, first = dayOf(std::min(from, to)), last = dayOf(std::max(from, to));
  if (unit == "d")
    return sign * (last - first);
  const CivilDate early = civilFromDays(first), late = civilFromDays(last);
  const auto wrapped = [&](int64_t days, int64_t cycle) { return sign * (days < 0 ? days + cycle : days); };
  if (unit == "y" || unit == "m")
    return sign * periodsBetween(early, late, unit == "y" ? 12 : 1);
  if (unit == "ym")
    return sign * (periodsBetween(early, late, 1) % 12);
  if (unit == "md")
    return wrapped(late.day - early.day, monthLength(late.year, late.month));
  if (unit == "yd")
    return wrapped(dayOfYear(last) - dayOfYear(first), dayOfYear(daysFromCivil({early.year, 12, 31})));
  return frame.fail(quote(unit), " is none of the units y, m, d, md, ym and yd");
}

Checked<int64_t> formulaWeekday(Frame &frame, int64_t wall, int64_t numbering) {
  if (numbering < 1 || numbering > 3)
    return frame.fail("weekdays have the numberings 1, 2 and 3, not ", numbering);
  const int64_t fromSunday = weekdayOf(dayOf(wall));
  return numbering == 1 ? fromSunday : (fromSunday + 5) % 7 + (numbering == 2);
}

Checked<Text> formulaMid(Frame &frame, Text text, int64_t start, int64_t count) {
  if (start < 1 || count < 0)
    return failRange(frame, start, count);
  text.remove_prefix(byteOffset(text, start - 1));
  return text.substr(0, byteOffset(text, count));
}

Checked<Text> formulaRight(Frame &frame, Text text, int64_t count) {
  if (count < 0)
    return failRange(frame, 1, count);
  return text.substr(byteOffset(text, std::max<int64_t>(textLength(text) - count, 0)));
}

Status formulaReplace(Frame &frame, TextBuilder &out, Text text, int64_t start, int64_t count, Text with) {
  const Checked<Text> old = formulaMid(frame, text, start, count);
  if (!old.ok)
    return Failed();
  out.append({text.begin(), old.value.begin()});
  out.append(with);
  out.append({old.value.end(), text.end()});
  return {};
}

Status formulaSubstitute(Frame &frame, TextBuilder &out, Text text, Text part, Text with, int64_t which) {
  if (which < 1)
    return frame.fail("occurrences count from 1, not ", which);
  size_t at = part.empty() ? Text::npos : text.find(part);
  while (--which > 0 && at != Text::npos)
    at = text.find(part, at + 1);
  out.append(text.substr(0, at));
  if (at != Text::npos) {
    out.append(with);
    out.append(text.substr(at + part.size()));
  }
  return {};
}

Status formulaRepeat(Frame &frame, TextBuilder &out, Text text, int64_t count) {
  if (count < 0 || count > INT32_MAX / std::max<int64_t>(std::ssize(text), 1))
    return frame.fail("cannot repeat ", quote(text), " ", count, " times");
  while (count-- > 0)
    out.append(text);
  return {};
}

Checked<int64_t> formulaFind(Frame &frame, Text part, Text text, int64_t start) {
  if (start < 1)
    return failRange(frame, start, 0);
  if (const int64_t index = stringIndexOf(text, part, start - 1); index >= 0)
    return index + 1;
  return frame.fail(quote(part), " is not found in ", quote(text));
}

int64_t formulaCount(Text text, Text part) {
  int64_t count = 0;
  for (size_t at = 0; !part.empty() && (at = text.find(part, at)) != Text::npos; at += part.size())
    ++count;
  return count;
}

void formulaTrim(TextBuilder &out, Text text) {
  bool hasWord = false;
  char32_t gap = 0;
  forEachCodePoint(text, [&](char32_t c) {
    if (isWhitespace(c)) {
      gap = gap || !hasWord ? gap : c;
      return;
    }
    if (gap)
      appendCodePoint(out, gap);
    appendCodePoint(out, c);
    gap = 0;
    hasWord = true;
  });
}

void formulaProper(TextBuilder &out, Text text) {
  bool inWord = false;
  forEachCodePoint(text, [&](char32_t c) {
    const bool letter = c <= 0xFFFF && isLetter(c);
    appendCodePoint(out, letter && !inWord ? toTitle(c) : c);
    inWord = letter;
  });
}

} // namespace fn
} // namespace ktrc::rt
