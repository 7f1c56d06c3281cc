// Distances between texts, and phonetic codes, as Calculator has them.
#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt::fn {

KTRC_FUNCTION int64_t levenshteinDistance(Text a, Text b);
KTRC_FUNCTION int64_t damerauDistance(Text a, Text b);
/// Zero or less: the negated edit distance, without regard to case.
KTRC_FUNCTION int64_t needlemanWunschScore(Text a, Text b);
KTRC_FUNCTION double jaroSimilarity(Text a, Text b);
KTRC_FUNCTION double jaroWinklerSimilarity(Text a, Text b);

/// Both fail on a letter beyond A to Z.
KTRC_FUNCTION Status soundex(Frame &frame, TextBuilder &out, Text text);
KTRC_FUNCTION Status refinedSoundex(Frame &frame, TextBuilder &out, Text text);
KTRC_FUNCTION void metaphone(TextBuilder &out, Text text);
/// The primary code; null for a blank text.
KTRC_FUNCTION std::optional<Text> doubleMetaphone(Frame &frame, Text text);

} // namespace ktrc::rt::fn
