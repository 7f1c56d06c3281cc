// A mask on the first line, and a text to read under it. The fast paths must agree with the general ones.
#include "runtime/base/settings.h"
#include "runtime/functions/date_text.h"
#include "runtime/functions/number_text.h"
#include "test/fuzz/fuzz.h"

namespace ktrc::rt {
namespace {

template <class Number>
void checkNumber(Checked<Number> fast, Checked<Number> general, const NumberMask &mask,
                 void (*format)(TextBuilder &, Number, const NumberMask &)) {
  TextBuilder actual, expected;
  if (fast.ok)
    format(actual, fast.value, mask);
  if (general.ok)
    writeMasked(expected, general.value, mask);
  expectSame(actual.current(), expected.current());
}

void checkNumbers(Text pattern, Text text, bool hasComma, bool lenient) {
  const NumberMask mask(
      {{"mask", pattern}, {"decimal", hasComma ? "," : "."}, {"grouping", hasComma ? "." : ","}, {"lenient", lenient}});
  Frame frame;
  checkNumber(fn::parseInteger(frame, text, mask), readMaskedInteger(frame, text, mask), mask, fn::formatInteger);
  checkNumber(fn::parseNumber(frame, text, mask), readMaskedNumber(frame, text, mask), mask, fn::formatNumber);
  checkNumber(fn::parseBigNumber(frame, text, mask), readMaskedBigNumber(frame, text, mask), mask, fn::formatBigNumber);
}

void checkDates(Text pattern, Text text, bool timestamp, bool lenient) {
  static const TimeZone zone = TimeZone::find("America/Sao_Paulo").value();
  const Settings settings{{"mask", pattern}, {"timestamp", timestamp}, {"lenient", lenient}};
  const DateFormat format(settings, zone);
  Frame frame;
  const Checked<Timestamp> fast = fn::parseTimestamp(frame, text, DateReadLayout(settings), format);
  const DateFormat::Parsed general = format.parse(text);
  TextBuilder actual, expected;
  if (fast.ok)
    fn::formatTimestamp(actual, fast.value, DateWriteLayout(settings), format);
  if (!general.problem)
    format.print(expected, general.time);
  expectSame(actual.current(), expected.current());
}

} // namespace
} // namespace ktrc::rt

void ktrc::fuzz(std::string_view input) {
  requireUtf8(input);
  const std::string_view mask = takeLine(input), line = takeLine(input);
  // In a run, a vector may be read from any place in a text.
  rt::TextBuilder arena;
  const rt::Text text = arena.copy(line);
  const auto check = mask.find_first_of("#0") == mask.npos ? rt::checkDates : rt::checkNumbers;
  check(mask, text, input.size() & 1, input.size() & 2);
}
