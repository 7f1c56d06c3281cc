#include "runtime/numbers/number_mask.h"
#include "runtime/value/big_number.h"

#include <cmath>

namespace ktrc::rt {

enum class Reading : uint8_t { Finite, Infinite, NotANumber, Malformed, MisplacedGrouping };

/// Takes the digits and symbols between the prefix and the suffix.
static Reading takeMagnitude(Text &text, const NumberMask &mask, Decimal &number) {
  if (takeToken(text, infinitySymbol))
    return Reading::Infinite;
  DecimalReader reader(number, text);
  int64_t count = reader.takeIntegerDigits(text);
  std::optional<int64_t> lastGroup;
  // A grouping symbol counts only once a digit has followed it.
  Text ahead = text;
  while (mask.groupSize > 0 && !ahead.starts_with(mask.decimal.text()) && takeToken(ahead, mask.grouping.text())) {
    lastGroup = reader.takeIntegerDigits(ahead);
    count += *lastGroup;
    if (*lastGroup > 0)
      text = ahead;
  }
  if (takeToken(ahead, mask.decimal.text())) {
    count += reader.takeDecimals(ahead);
    text = ahead;
  }
  if (ahead.size() == text.size() && takeToken(ahead, "E") && reader.takeExponent(ahead, takeToken(ahead, "-")))
    text = ahead;
  if (count == 0)
    return Reading::Malformed;
  return lastGroup && *lastGroup != mask.groupSize && (*lastGroup > 0 || ahead.size() == text.size())
             ? Reading::MisplacedGrouping
             : Reading::Finite;
}

/// Rules out each sign whose affix is not next, or is shorter than the other's, and takes the affix.
static void takeAffix(Text &text, const PlanText<127> (&affixes)[2], bool (&possible)[2]) {
  for (int sign : {0, 1})
    possible[sign] &= text.starts_with(affixes[sign].text());
  if (possible[0] && possible[1] && affixes[0].size != affixes[1].size)
    possible[affixes[1].size < affixes[0].size] = false;
  if (possible[0] || possible[1])
    text.remove_prefix(affixes[possible[1]].size);
}

static Reading readMasked(Text text, const NumberMask &mask, Decimal &number) {
  Reading reading = Reading::NotANumber;
  if (!takeToken(text, mask.notANumber.text())) {
    bool possible[2] = {true, true};
    takeAffix(text, mask.prefix, possible);
    reading = takeMagnitude(text, mask, number);
    takeAffix(text, mask.suffix, possible);
    if (possible[0] == possible[1])
      return Reading::Malformed;
    number.negative = possible[1];
    number.point -= mask.shift;
  }
  return text.empty() || mask.lenient ? reading : Reading::Malformed;
}

static Failed failToRead(Frame &frame, Text text, Text type, const NumberMask &mask, Reading reading) {
  if (reading == Reading::MisplacedGrouping)
    return frame.fail(quote(text), " is not ", type, ": the last grouping symbol ", quote(mask.grouping.text()),
                      " must be followed by ", mask.groupSize, " digits");
  return frame.fail(quote(text), " is not ", type,
                    mask.pattern.size > 0 ? cat(" of the form ", quote(mask.pattern.text())) : "");
}

Checked<int64_t> readMaskedInteger(Frame &frame, Text text, const NumberMask &mask) {
  Decimal number;
  if (const Reading reading = readMasked(text, mask, number); reading != Reading::Finite)
    return failToRead(frame, text, "an Integer", mask, reading);
  number.stripZeros();
  if (number.size() > 0 && number.size() > number.point)
    return frame.fail(quote(text), " is not an Integer: it has a fraction");
  if (const std::optional<int64_t> value = number.toInteger())
    return *value;
  return frame.fail(quote(text), " is beyond the range of an Integer");
}

Checked<double> readMaskedNumber(Frame &frame, Text text, const NumberMask &mask) {
  Decimal number;
  const Reading reading = readMasked(text, mask, number);
  if (reading == Reading::NotANumber)
    return NAN;
  if (reading == Reading::Infinite)
    return number.negative ? -INFINITY : INFINITY;
  if (reading != Reading::Finite)
    return failToRead(frame, text, "a Number", mask, reading);
  // A percentage is divided in binary, after it has been read.
  number.point += mask.shift;
  return number.toNumber() / mask.multiplier();
}

Checked<BigNumber> readMaskedBigNumber(Frame &frame, Text text, const NumberMask &mask) {
  Decimal number;
  const Reading reading = readMasked(text, mask, number);
  if (reading != Reading::Finite && !readDecimal(text, number))
    return failToRead(frame, text, "a BigNumber", mask, reading);
  // Dividing by 100 adds only the decimals that it must.
  for (int i = 0; reading == Reading::Finite && i < mask.shift; ++i) {
    if (number.size() == 0)
      ++number.point;
    else if (number.digits().ends_with('0'))
      number.resize(number.size() - 1);
  }
  if (const std::optional<BigNumber> value = big::fromDecimal(frame.text, number))
    return *value;
  return frame.fail(quote(text), " has more than ", big::limit, " digits");
}

} // namespace ktrc::rt
