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

} // namespace ktrc::rt
