#include "runtime/functions/java_format.h"

#include "runtime/functions/java_classes.h"

namespace ktrc::rt {
namespace {

constexpr Text digits = "0123456789";
constexpr int64_t largestSize = 10'000;

Text takeAny(Text &text, Text bytes) {
  const Text taken = text.substr(0, text.find_first_not_of(bytes));
  text.remove_prefix(taken.size());
  return taken;
}

int64_t takeSize(Text &text, int64_t ifNone) {
  const Text size = takeAny(text, digits);
  return size.empty() ? ifNone : toInteger(size).value_or(INT64_MAX);
}

/// 0 for a class that is not whole.
int bitsOf(Text className) {
  return className == "Long"      ? 64
         : className == "Integer" ? 32
         : className == "Short"   ? 16
         : className == "Byte"    ? 8
                                  : 0;
}

/// With the decimals that the conversion asks for. Unlike a mask, it rounds a half up.
std::string plainDigits(TextBuilder &arena, const JavaConversion &conversion, BigNumber size) {
  const auto decimals = static_cast<int32_t>(conversion.letter == 'd' ? 0 : conversion.precision.value_or(6));
  const auto fixed = [&](BigNumber value) {
    return big::plainText(big::setScale(arena, value, decimals, Rounding::HalfUp).value_or(value));
  };
  if (conversion.letter == 'd' || conversion.letter == 'f')
    return fixed(size);
  size = big::round(arena, size, decimals + 1, Rounding::HalfUp).value_or(size);
  const auto exponent = static_cast<int32_t>(big::sign(size) == 0 ? 0 : big::precision(size) - big::scale(size) - 1);
  return cat(fixed(big::multiply(arena, size, big::fromInteger(arena, 1, exponent))), exponent < 0 ? "e-" : "e+",
             std::abs(exponent) < 10 ? "0" : "", std::abs(exponent));
}

std::string withSymbols(std::string number, Text decimal, Text grouping) {
  size_t wholeDigits = std::min(number.find_first_not_of(digits), number.size());
  if (Text(number).substr(wholeDigits).starts_with('.'))
    number.replace(wholeDigits, 1, decimal);
  while (wholeDigits > 3)
    number.insert(wholeDigits -= 3, grouping);
  return number;
}

int64_t shortfall(const JavaConversion &conversion, Text text) {
  return std::max<int64_t>(conversion.width - static_cast<int64_t>(utf16Length(text)), 0);
}

std::string numberText(TextBuilder &arena, const JavaConversion &conversion, Text className, Text value, Text decimal,
                       Text grouping) {
  const bool inRadix = Text("xXo").find(conversion.letter) != Text::npos;
  const bool negative = !inRadix && value.starts_with('-');
  const Text sign = negative              ? (conversion.has('(') ? "(" : "-")
                    : value == "NaN"      ? ""
                    : conversion.has('+') ? "+"
                    : conversion.has(' ') ? " "
                                          : "";
  const Text end = sign == "(" ? ")" : "";
  std::string number;
  if (inRadix) {
    arena.begin();
    fn::longToText(arena, toInteger(value).value_or(0), conversion.letter == 'o' ? 8 : 16, bitsOf(className));
    number = arena.current();
  } else if (const std::optional<BigNumber> size = big::parse(arena, value.substr(negative))) {
    number = withSymbols(plainDigits(arena, conversion, *size), decimal, conversion.has(',') ? grouping : "");
  } else {
    return cat(sign, value.substr(negative), end);
  }
  const int64_t zeros = conversion.has('0') ? shortfall(conversion, cat(sign, number, end)) : 0;
  return cat(sign, std::string(zeros, '0'), number, end);
}

} // namespace

JavaConversion JavaConversion::take(Text &text) {
  JavaConversion conversion{.source = text};
  text.remove_prefix(1);
  if (const size_t end = text.find_first_not_of(digits); end != Text::npos && text[end] == '$') {
    conversion.argument = takeSize(text, INT64_MAX);
    text.remove_prefix(1);
  }
  conversion.flags = takeAny(text, "-+ 0,(");
  conversion.width = takeSize(text, 0);
  if (takeToken(text, "."))
    conversion.precision = takeSize(text, INT64_MAX);
  if (!text.empty() && isAsciiByte(text[0])) {
    conversion.letter = text[0];
    text.remove_prefix(1);
  }
  conversion.source.remove_suffix(text.size());
  return conversion;
}

bool JavaConversion::suits(Text className) const {
  const auto allows = [&](Text allowed) { return flags.find_first_not_of(allowed) == Text::npos; };
  if (width > largestSize || precision > largestSize || (has('-') && has('0')))
    return false;
  const bool isNull = className == "null", isWhole = isNull || bitsOf(className) > 0;
  switch (letter) {
  case 'b':
  case 'B':
  case 's':
  case 'S':
    return allows("-");
  case 'c':
  case 'C':
    return (isNull || className == "Character") && allows("-") && !precision;
  case 'd':
    return isWhole && !precision;
  case 'o':
  case 'x':
  case 'X':
    return isWhole && allows("-0") && !precision;
  case 'e':
  case 'E':
  case 'f':
    return (isNull || className == "Double" || className == "BigDecimal") && (letter == 'f' || !has(','));
  default:
    return false;
  }
}

Status fn::javaFormat(Frame &frame, TextBuilder &out, Text conversion, Text className, Text value, Text decimal,
                      Text grouping) {
  const JavaConversion how = JavaConversion::take(conversion);
  if (!how.suits(className))
    return frame.fail("the format ", quote(how.source), " for ", className, " is not supported");
  const char letter = static_cast<char>(how.letter | 0x20);
  if (letter == 'b' && className != "Boolean")
    value = className == "null" ? "false" : "true";

  // The arena may be `out` itself.
  thread_local TextBuilder scratch;
  scratch.clear();
  std::string text;
  if (className == "null" || letter == 'b' || letter == 'c' || letter == 's')
    text = value.substr(0, how.precision ? byteOffset(value, *how.precision) : Text::npos);
  else
    text = numberText(scratch, how, className, value, decimal, grouping);
  if (letter != how.letter) {
    scratch.begin();
    appendUpperCase(scratch, text);
    text = scratch.current();
  }
  text.insert(how.has('-') ? text.size() : 0, shortfall(how, text), ' ');
  out.append(text);
  return {};
}

} // namespace ktrc::rt
