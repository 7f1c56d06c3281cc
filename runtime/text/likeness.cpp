#include "runtime/text/likeness.h"

#include "runtime/text/unicode.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace ktrc::rt {

static void sortLetterPairs(std::u16string &units) {
  thread_local std::vector<uint32_t> pairs;
  pairs.clear();
  const auto isSpace = [](char16_t unit) { return unit == ' ' || (unit >= '\t' && unit <= '\r'); };
  for (size_t i = 1; i < units.size(); ++i)
    if (!isSpace(units[i - 1]) && !isSpace(units[i]))
      pairs.push_back(uint32_t{units[i - 1]} << 16 | units[i]);
  std::ranges::sort(pairs);
  units.clear();
  for (const uint32_t pair : pairs)
    units += {static_cast<char16_t>(pair >> 16), static_cast<char16_t>(pair)};
}

Units spell(Text text, Spelling spelling, std::u16string &units) {
  if (spelling == Spelling::LowerCase || spelling == Spelling::LetterPairs) {
    thread_local TextBuilder cased;
    cased.clear();
    (spelling == Spelling::LowerCase ? appendLowerCase : appendUpperCase)(cased, text);
    text = cased.current();
  }
  units.clear();
  forEachUnit(text, [&](char16_t unit) {
    units += spelling == Spelling::LowerUnits ? static_cast<char16_t>(toLower(unit)) : unit;
  });
  if (spelling == Spelling::LetterPairs)
    sortLetterPairs(units);
  return units;
}

void EditDistance::reset(Units text, bool swaps) {
  for (const uint8_t unit : used_)
    positions_[unit] = 0;
  used_.clear();
  text_ = text;
  swaps_ = swaps;
  fitsWord_ = !text.empty() && text.size() <= 64 && std::ranges::max(text) < positions_.size();
  for (size_t i = 0; fitsWord_ && i < text.size(); ++i) {
    positions_[text[i]] |= uint64_t{1} << i;
    used_ += static_cast<char>(text[i]);
  }
}

/// Myers's algorithm with Hyyrö's term for swaps: a column of the table is held as the signs of its differences.
size_t EditDistance::byBitVectors(Units other) const {
  const uint64_t last = uint64_t{1} << (text_.size() - 1), swapMask = swaps_ ? ~uint64_t{0} : 0;
  uint64_t rises = ~uint64_t{0}, falls = 0, level = 0, equalBefore = 0;
  size_t distance = text_.size();
  for (const char16_t unit : other) {
    const uint64_t equal = unit < positions_.size() ? positions_[unit] : 0;
    const uint64_t swapped = (~level & equal) << 1 & equalBefore & swapMask;
    level = (((equal & rises) + rises) ^ rises) | equal | falls | swapped;
    const uint64_t risesAcross = falls | ~(level | rises), fallsAcross = level & rises;
    distance += ((risesAcross & last) != 0) - ((fallsAcross & last) != 0);
    const uint64_t shifted = risesAcross << 1 | 1;
    rises = fallsAcross << 1 | ~(level | shifted);
    falls = level & shifted;
    equalBefore = equal;
  }
  return distance;
}

size_t EditDistance::byTable(Units other) {
  auto &[older, previous, row] = rows_;
  for (auto &each : rows_)
    each.resize(text_.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 0; i < other.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i + 1;
    for (size_t j = 0; j < text_.size(); ++j) {
      row[j + 1] = std::min({previous[j] + (text_[j] != other[i]), previous[j + 1] + 1, row[j] + 1});
      if (swaps_ && i > 0 && j > 0 && text_[j] == other[i - 1] && text_[j - 1] == other[i])
        row[j + 1] = std::min(row[j + 1], older[j - 1] + 1);
    }
  }
  return row.back();
}

namespace {

/// Pairs each unit of `text` with the first equal and free one of `other` that is near enough.
struct Pairing {
  void make(Units text, Units other, size_t before, size_t after) {
    common.clear();
    taken.assign(other.size(), false);
    for (size_t i = 0; i < text.size(); ++i)
      for (size_t j = i - std::min(i, before); j < std::min(i + after + 1, other.size()); ++j)
        if (text[i] == other[j] && !taken[j]) {
          taken[j] = true;
          common += text[i];
          break;
        }
  }

  /// The units of `text` that are paired.
  std::u16string common;
  std::vector<uint8_t> taken;
};

} // namespace

double jaro(Units a, Units b, JaroVariant variant) {
  thread_local Pairing forth, back;
  const Units shorter = a.size() > b.size() ? b : a, longer = a.size() > b.size() ? a : b;
  if (variant == JaroVariant::Calculator) {
    const size_t reach = std::max<size_t>(longer.size() / 2, 1) - 1;
    forth.make(shorter, longer, reach, reach);
    back.common.clear();
    for (size_t i = 0; i < longer.size(); ++i)
      if (forth.taken[i])
        back.common += longer[i];
  } else {
    const size_t reach = shorter.size() / 2;
    forth.make(a, b, reach + 1, reach);
    back.make(b, a, reach + 1, reach);
  }
  if (forth.common.empty() || forth.common.size() != back.common.size())
    return 0;
  const size_t misplaced = std::transform_reduce(forth.common.begin(), forth.common.end(), back.common.begin(),
                                                 size_t{0}, std::plus(), std::not_equal_to());
  const size_t transpositions = misplaced / 2;
  const double common = forth.common.size();
  return (common / a.size() + common / b.size() + (common - transpositions) / common) / 3;
}

double jaroWinkler(Units a, Units b, JaroVariant variant) {
  const double similarity = jaro(a, b, variant);
  const double prefix = std::ranges::mismatch(a, b).in1 - a.begin();
  if (variant == JaroVariant::FuzzyMatch)
    return similarity + std::min(prefix, 4.0) * 0.1 * (1 - similarity);
  const double weight = std::min(0.1, 1.0 / std::max(a.size(), b.size()));
  return similarity < 0.7 ? similarity : similarity + weight * prefix * (1 - similarity);
}

double pairSimilarity(Units a, Units b) {
  size_t common = 0;
  for (size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    const auto order = std::pair(a[i], a[i + 1]) <=> std::pair(b[j], b[j + 1]);
    common += order == 0;
    i += order <= 0 ? 2 : 0;
    j += order >= 0 ? 2 : 0;
  }
  const size_t pairs = (a.size() + b.size()) / 2;
  return 2.0 * common / pairs;
}

} // namespace ktrc::rt
