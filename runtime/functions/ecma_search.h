// Searching, replacing and splitting, for compiled scripts. Arrays are those of ecma_arrays.h.
//
// JavaScript matches UTF-16 units. So that a Pattern does too, each surrogate of a subject is first replaced by a
// character of its own, its stand-in. The compiler writes patterns in those terms.
#pragma once

#include "runtime/functions/regex.h"

namespace ktrc::rt {

/// Added to a surrogate, it gives the stand-in.
constexpr char32_t standInOffset = 0xF0000;

namespace fn {

/// Replace the first match, or `all`. The replacement may hold `$1`, `$&` and their like.
KTRC_FUNCTION Text ecmaReplace(Frame &frame, Text text, Text sought, Text replacement);
KTRC_FUNCTION Text ecmaRegexReplace(Frame &frame, Text text, Text replacement, bool all, const Pattern &pattern);

KTRC_FUNCTION Binary ecmaSplit(Frame &frame, Text text, Text separator);
KTRC_FUNCTION Binary ecmaRegexSplit(Frame &frame, Text text, const Pattern &pattern);

/// The position of the first match, or -1.
KTRC_FUNCTION double ecmaRegexSearch(Frame &frame, Text text, const Pattern &pattern);
/// The first match and its groups, or `all` the matches. Null if there is none.
KTRC_FUNCTION std::optional<Binary> ecmaRegexMatch(Frame &frame, Text text, bool all, const Pattern &pattern);

} // namespace fn
} // namespace ktrc::rt
