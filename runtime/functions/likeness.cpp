#include "runtime/functions/likeness.h"

#include "runtime/text/likeness.h"

namespace ktrc::rt {

/// Valid until the thread's next call.
static std::pair<Units, Units> spellBoth(Text a, Text b, Spelling spelling = Spelling::AsWritten) {
  thread_local std::u16string first, second;
  return {spell(a, spelling, first), spell(b, spelling, second)};
}

static int64_t edits(std::pair<Units, Units> texts, bool swaps) {
  thread_local EditDistance distance;
  distance.reset(texts.first, swaps);
  return static_cast<int64_t>(distance.to(texts.second));
}

int64_t fn::levenshteinDistance(Text a, Text b) { return edits(spellBoth(a, b), false); }
int64_t fn::damerauDistance(Text a, Text b) { return edits(spellBoth(a, b), true); }
int64_t fn::needlemanWunschScore(Text a, Text b) { return -edits(spellBoth(a, b, Spelling::LowerUnits), false); }

double fn::jaroSimilarity(Text a, Text b) {
  const auto [first, second] = spellBoth(a, b);
  return jaro(first, second, JaroVariant::Calculator);
}

double fn::jaroWinklerSimilarity(Text a, Text b) {
  const auto [first, second] = spellBoth(a, b);
  return jaroWinkler(first, second, JaroVariant::Calculator);
}

} // namespace ktrc::rt
