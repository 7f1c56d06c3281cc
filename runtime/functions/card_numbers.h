#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt::fn {

/// Whether the text is all digits, of which the last is Luhn's check digit.
KTRC_FUNCTION bool hasLuhnDigit(Text number);
/// Such a number, which starts with one of the prefixes. Those are shorter than it, and have `|` between them.
KTRC_EFFECT void randomCardNumber(TextBuilder &out, Text prefixes, int64_t length);

} // namespace ktrc::rt::fn
