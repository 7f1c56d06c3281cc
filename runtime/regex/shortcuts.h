// The commonest patterns need no engine. Each of these finds what PCRE2 would, as a view of the subject.
#pragma once

#include "runtime/value/text_builder.h"

#include <array>
#include <string>

namespace ktrc::rt {

/// A fixed text, in which some ASCII letters may match in either case.
struct LiteralSearch {
  /// Those letters are in lower case in `text`, and have 0x20 in `caseBits`. Every other byte has 0 there.
  std::string text, caseBits;

  bool isAtStartOf(Text subject) const;
  std::optional<Text> find(Text subject) const;
};

/// A fixed text with `.*` before it, after it or both, matched against a whole subject that has no line end.
struct InfixMatch {
  LiteralSearch literal;
  bool openStart, openEnd;

  /// Nothing if the subject may have a line end.
  std::optional<bool> matches(Text subject) const;
};

/// One member of a class, or with `repeats` the longest run of them. The class has all characters beyond ASCII or none.
struct ClassSearch {
  std::array<bool, 256> hasByte;
  bool repeats = false;

  std::optional<Text> find(Text subject) const;
  /// Appends the subject with each match replaced by one byte or none.
  void replaceAll(TextBuilder &out, Text subject, Text replacement) const;
};

/// A class of ASCII characters with a counted, greedy repeat, such as `\d{4}` or `\s{2,}`.
class RunSearch {
public:
  /// Nothing if the class or the counts do not suit.
  static std::optional<RunSearch> of(const ClassSearch &members, size_t least, size_t most);
  std::optional<Text> find(Text subject) const;

private:
  /// Bit N is set if byte N is a member. The text has at most 64 bytes.
  uint64_t membersOf(Text text) const;

  /// For each low nibble, a bit for each high nibble that makes a member with it.
  std::array<uint8_t, 16> highNibbles_{};
  size_t least_ = 0, most_ = 0;
};

} // namespace ktrc::rt
