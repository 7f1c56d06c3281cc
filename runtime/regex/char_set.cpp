#include "runtime/regex/char_set.h"

#include "runtime/text/unicode.h"

#include <algorithm>
#include <charconv>

namespace ktrc::rt {

static constexpr char32_t lastCodePoint = 0x10FFFF, firstSurrogate = 0xD800, lastSurrogate = 0xDFFF;

CharSet::CharSet(std::initializer_list<Range> ranges) : ranges_(ranges) { normalize(); }

static const std::vector<char32_t> &casedCharacters() {
  static const std::vector<char32_t> all = [] {
    std::vector<char32_t> found;
    for (char32_t c = 0; c < 0x20000; ++c)
      if (toUpper(c) != c || toLower(c) != c)
        found.push_back(c);
    return found;
  }();
  return all;
}

CharSet CharSet::ofRange(Range range, unsigned flags) {
  CharSet set{range};
  if (!(flags & CaseInsensitive))
    return set;
  const auto has = [&](char32_t c) { return c >= range.first && c <= range.last; };
  const auto addIfOtherCase = [&](char32_t c) {
    const char32_t upper = toUpper(c), lower = toLower(upper);
    if (range.first == range.last ? lower == toLower(toUpper(range.first)) : has(upper) || has(lower))
      set.ranges_.push_back({c, c});
  };
  if (flags & UnicodeCase)
    std::ranges::for_each(casedCharacters(), addIfOtherCase);
  else if (range.first < 0x80)
    for (char32_t c = 'A'; c <= 'z'; ++c)
      addIfOtherCase(c);
  set.normalize();
  return set;
}

CharSet CharSet::ofItems(std::string items) {
  CharSet set;
  set.items_ = std::move(items);
  return set;
}

CharSet CharSet::ofPattern(std::string atom) {
  CharSet set;
  set.atoms_.push_back(std::move(atom));
  return set;
}

void CharSet::normalize() {
  std::ranges::sort(ranges_, {}, &Range::first);
  std::vector<Range> merged;
  for (Range range : ranges_) {
    // Valid UTF-8 has no surrogates, and PCRE2 refuses one as the end of a range.
    if (isSurrogate(range.first))
      range.first = lastSurrogate + 1;
    if (isSurrogate(range.last))
      range.last = firstSurrogate - 1;
    if (range.first > range.last)
      continue;
    if (!merged.empty() && range.first <= merged.back().last + 1)
      merged.back().last = std::max(merged.back().last, range.last);
    else
      merged.push_back(range);
  }
  ranges_ = std::move(merged);
}

CharSet &CharSet::operator|=(const CharSet &other) {
  ranges_.insert(ranges_.end(), other.ranges_.begin(), other.ranges_.end());
  items_ += other.items_;
  atoms_.insert(atoms_.end(), other.atoms_.begin(), other.atoms_.end());
  normalize();
  return *this;
}

CharSet CharSet::operator&(const CharSet &other) const {
  if (hasOnlyRanges() && other.hasOnlyRanges())
    return ~(~*this |= ~other);
  return ofPattern(cat("(?:(?=", pattern(), ")", other.pattern(), ")"));
}

CharSet CharSet::operator~() const {
  if (!hasOnlyRanges())
    return ofPattern(atoms_.empty() ? cat("[^", classBody(), "]") : cat("(?:(?!", pattern(), ")(?s:.))"));
  CharSet rest;
  char32_t next = 0;
  for (const Range range : ranges_) {
    if (range.first > next)
      rest.ranges_.push_back({next, range.first - 1});
    next = range.last + 1;
  }
  rest.ranges_.push_back({next, lastCodePoint});
  rest.normalize();
  return rest;
}

bool CharSet::isSingles(size_t count) const {
  const auto isSingle = [](Range range) { return range.first == range.last; };
  return hasOnlyRanges() && ranges_.size() == count && std::ranges::all_of(ranges_, isSingle);
}

std::optional<LiteralSearch> CharSet::asLiteral() const {
  const bool isBothCases = isSingles(2) && ranges_[0].first - 'A' < 26 && ranges_[1].first == toLower(ranges_[0].first);
  if (!isBothCases && !isSingles(1))
    return std::nullopt;
  LiteralSearch literal;
  appendUtf8(literal.text, ranges_.back().first);
  literal.caseBits.assign(literal.text.size(), isBothCases ? 0x20 : 0);
  return literal;
}

std::optional<ClassSearch> CharSet::asClass() const {
  const auto isAscii = [](const CharSet &set) { return set.ranges_.empty() || set.ranges_.back().last < 0x80; };
  if (!hasOnlyRanges() || !(isAscii(*this) || isAscii(~*this)))
    return std::nullopt;
  ClassSearch search{};
  for (const Range range : ranges_)
    for (char32_t byte = range.first; byte <= std::min<char32_t>(range.last, 0xFF); ++byte)
      search.hasByte[byte] = true;
  return search;
}

static std::string escaped(char32_t c) {
  char digits[8];
  return cat("\\x{", Text(digits, std::to_chars(digits, std::end(digits), uint32_t{c}, 16).ptr), "}");
}

std::string CharSet::classBody() const {
  std::string body = items_;
  for (const Range range : ranges_)
    body += range.first == range.last ? escaped(range.first) : cat(escaped(range.first), "-", escaped(range.last));
  return body;
}

std::string CharSet::pattern() const {
  if (isSingles(1))
    return classBody();
  // PCRE2 tests a negated class of small characters with a bitmap alone.
  if (hasOnlyRanges() && !ranges_.empty() && ranges_.back().last == lastCodePoint) {
    const std::string excluded = (~*this).classBody();
    return excluded.empty() ? "\\p{Any}" : cat("[^", excluded, "]");
  }
  std::vector<std::string> choices = atoms_;
  if (const std::string body = classBody(); !body.empty())
    choices.push_back(cat("[", body, "]"));
  if (choices.empty())
    return "(?:(?!))";
  return choices.size() == 1 ? choices[0] : cat("(?>", join(choices, "|"), ")");
}

} // namespace ktrc::rt
