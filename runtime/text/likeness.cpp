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
class Pairing {
public:
  void make(Units text, Units other, size_t before, size_t after) {
    // No unit further on is near enough to the shorter of them.
    text = text.substr(0, other.size() + before);
    other = other.substr(0, text.size() + after);
    char16_t bits = 0;
    for (const char16_t unit : other)
      bits |= unit;
    if (common_.size() <= text.size())
      common_.resize(text.size() + 1);
    if (std::max(text.size(), other.size()) < 64 && bits < positions_.size())
      byBitVectors(text, other, before, after);
    else
      bySearch(text, other, before, after);
  }

  /// The units of `text` that are paired.
  Units common() const { return {common_.data(), count_}; }
  /// Those of `other`.
  Units partners(Units other) {
    partners_.resize(std::max(partners_.size(), count_));
    for (size_t count = 0, word = 0; word < taken_.size(); ++word)
      for (uint64_t rest = taken_[word]; rest; rest &= rest - 1)
        partners_[count++] = other[64 * word + std::countr_zero(rest)];
    return {partners_.data(), count_};
  }

private:
  void byBitVectors(Units text, Units other, size_t before, size_t after) {
    for (size_t j = 0; j < other.size(); ++j)
      positions_[other[j]] |= uint64_t{1} << j;
    uint64_t taken = 0, near = (uint64_t{2} << after) - 1;
    size_t count = 0;
    for (size_t i = 0; i < text.size(); ++i) {
      const uint64_t free = (text[i] < positions_.size() ? positions_[text[i]] : 0) & near & ~taken;
      taken |= free & -free;
      common_[count] = text[i];
      count += free != 0;
      near = near << 1 | (i < before);
    }
    for (const char16_t unit : other)
      positions_[unit] = 0;
    taken_.resize(1);
    taken_[0] = taken;
    count_ = count;
  }

  void bySearch(Units text, Units other, size_t before, size_t after) {
    taken_.assign(other.size() / 64 + 1, 0);
    count_ = 0;
    for (size_t i = 0; i < text.size(); ++i)
      for (size_t j = i - std::min(i, before); j < std::min(i + after + 1, other.size()); ++j)
        if (const uint64_t bit = uint64_t{1} << j % 64; text[i] == other[j] && !(taken_[j / 64] & bit)) {
          taken_[j / 64] |= bit;
          common_[count_++] = text[i];
          break;
        }
  }

  std::vector<char16_t> common_, partners_;
  size_t count_ = 0;
  /// A bit for each unit of `other`.
  std::vector<uint64_t> taken_;
  /// Where in `other` each unit of Latin-1 is. All zero between calls.
  std::array<uint64_t, 256> positions_{};
};

} // namespace

double jaro(Units a, Units b, JaroVariant variant) {
  thread_local Pairing forth, back;
  const Units shorter = a.size() > b.size() ? b : a, longer = a.size() > b.size() ? a : b;
  Units partners;
  if (variant == JaroVariant::Calculator) {
    const size_t reach = std::max<size_t>(longer.size() / 2, 1) - 1;
    forth.make(shorter, longer, reach, reach);
    partners = forth.partners(longer);
  } else {
    const size_t reach = shorter.size() / 2;
    forth.make(a, b, reach + 1, reach);
    back.make(b, a, reach + 1, reach);
    partners = back.common();
  }
  const Units paired = forth.common();
  if (paired.empty() || paired.size() != partners.size())
    return 0;
  const size_t misplaced = std::transform_reduce(paired.begin(), paired.end(), partners.begin(), size_t{0}, std::plus(),
                                                 std::not_equal_to());
  const size_t transpositions = misplaced / 2;
  const double common = paired.size();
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
