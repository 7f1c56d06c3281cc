#include "runtime/functions/card_numbers.h"

#include "runtime/base/error.h"
#include "runtime/functions/flow.h"
#include "runtime/functions/random.h"

namespace ktrc::rt {

static char luhnDigit(Text digits) {
  size_t sum = 0;
  for (size_t at = 0; at < digits.size(); ++at) {
    const size_t weighted = (digits[at] - '0') << (digits.size() - at) % 2;
    sum += weighted / 10 + weighted % 10;
  }
  return static_cast<char>('0' + (10 - sum % 10) % 10);
}

static size_t randomBelow(size_t count) { return static_cast<size_t>(fn::randomNumber() * static_cast<double>(count)); }

bool fn::hasLuhnDigit(Text number) {
  return !number.empty() && isAsciiDigits(number) && luhnDigit(number.substr(0, number.size() - 1)) == number.back();
}

void fn::randomCardNumber(TextBuilder &out, Text prefixes, int64_t length) {
  const std::vector<Text> choices = split(prefixes, '|');
  std::string number(choices[randomBelow(choices.size())]);
  while (std::ssize(number) < length - 1)
    number += static_cast<char>('0' + randomBelow(10));
  out.append(number);
  out.append(luhnDigit(number));
}

} // namespace ktrc::rt
