// How alike two texts are. As in PDI, the measures work on UTF-16 units.
#pragma once

#include "runtime/value/text_builder.h"

#include <array>
#include <string>

namespace ktrc::rt {

using Units = std::u16string_view;

/// A form of a text that a measure compares.
enum class Spelling : uint8_t {
  AsWritten,
  /// String.toLowerCase.
  LowerCase,
  /// Character.toLowerCase of each unit.
  LowerUnits,
  /// The pairs of neighbours within each word, in upper case, sorted, end to end.
  LetterPairs,
};

/// Replaces the contents of `units`, and gives a view of them.
Units spell(Text text, Spelling spelling, std::u16string &units);

/// The fewest insertions, deletions and substitutions that turn one text into each of many others.
class EditDistance {
public:
  /// With `swaps`, exchanging two neighbours is one edit too. The text must outlive its use.
  void reset(Units text, bool swaps);
  size_t to(Units other) { return fitsWord_ ? byBitVectors(other) : byTable(other); }
  /// The general way, for a text of any length and script.
  size_t byTable(Units other);

private:
  size_t byBitVectors(Units other) const;

  Units text_;
  bool swaps_ = false, fitsWord_ = false;
  /// For each Latin-1 character, a bit for each position at which the text has it.
  std::array<uint64_t, 256> positions_{};
  /// The entries of `positions_` that are set.
  std::string used_;
  std::basic_string<uint32_t> rows_[3];
};

/// PDI has two readings of Jaro's measure, one in each of these steps.
enum class JaroVariant : uint8_t { Calculator, FuzzyMatch };
double jaro(Units a, Units b, JaroVariant variant);
double jaroWinkler(Units a, Units b, JaroVariant variant);

/// The share of their letter pairs that two texts, spelled as such, have in common.
double pairSimilarity(Units a, Units b);

} // namespace ktrc::rt
