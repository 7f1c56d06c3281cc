#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt::fn {

/// A piece of a key, as in keys.h, in the order of Java's Collator for a language without rules of its own. The
/// strength is 0 for letters alone, 1 with accents and spacing, 2 with case, and 3 with the exact characters.
KTRC_FUNCTION void keyOfCollated(TextBuilder &out, std::optional<Text> value, bool descending, int64_t strength,
                                 bool emptyIsNull);

} // namespace ktrc::rt::fn
