// Sets of characters with Java's operations, of which PCRE2's classes have only union.
#pragma once

#include "runtime/regex/regex.h"
#include "runtime/regex/shortcuts.h"

namespace ktrc::rt {

class CharSet {
public:
  struct Range {
    char32_t first, last;
    auto operator<=>(const Range &) const = default;
  };

  CharSet() = default;
  CharSet(std::initializer_list<Range> ranges);
  /// A range, with the other cases of its letters if the flags ask for them.
  static CharSet ofRange(Range range, unsigned flags);
  /// The members of a PCRE2 class, such as `\p{L}_`.
  static CharSet ofItems(std::string items);

  CharSet &operator|=(const CharSet &other);
  CharSet operator&(const CharSet &other) const;
  CharSet operator~() const;

  /// The set as a shortcut, if it is simple enough.
  std::optional<LiteralSearch> asLiteral() const;
  std::optional<ClassSearch> asClass() const;
  /// A PCRE2 atom that matches one member.
  std::string pattern() const;

private:
  static CharSet ofPattern(std::string atom);
  bool hasOnlyRanges() const { return items_.empty() && atoms_.empty(); }
  /// Whether it is so many single characters.
  bool isSingles(size_t count) const;
  std::string classBody() const;
  void normalize();

  // The set is the union of these three. The ranges are sorted, and do not touch.
  std::vector<Range> ranges_;
  std::string items_;
  std::vector<std::string> atoms_;
};

/// The set of `\d`, `\s`, `\w`, `\h`, `\v` or one of their capitals.
std::optional<CharSet> shorthandClass(char32_t letter, unsigned flags);
/// The set of `\p{NAME}`. An unknown name is an Error.
CharSet propertyClass(Text name, unsigned flags);

} // namespace ktrc::rt
