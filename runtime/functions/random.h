// Random values, all from the kernel's generator, so that they may serve as secrets.
#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt::fn {

/// From 0 up to but not including 1.
KTRC_EFFECT double randomNumber();
/// Any signed value of 32 bits.
KTRC_EFFECT int64_t randomInteger();
/// A number of 63 bits in base 32.
KTRC_EFFECT void randomString(TextBuilder &out);
KTRC_EFFECT void randomHex(TextBuilder &out, int64_t bytes);
/// Version 4.
KTRC_EFFECT void randomUuid(TextBuilder &out);
/// Version 1, with a random node in place of a network address.
KTRC_EFFECT void timeUuid(TextBuilder &out);

} // namespace ktrc::rt::fn
