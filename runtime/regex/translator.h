// Rewrites a Java regular expression for PCRE2. The two look alike but differ in flags, classes and line ends, so the
// result spells all of those out and relies on no PCRE2 option but UTF.
#pragma once

#include "runtime/regex/regex.h"
#include "runtime/regex/shortcuts.h"

#include <map>

namespace ktrc::rt {

/// PCRE2 looks behind only by a fixed length. Any other look-behind steps back one character at a time, and tries its
/// body from there. Its call-outs are numbered `Count * index + step`.
struct LookbehindStep {
  enum : uint8_t { SetOrigin, RequireInReach, RequireAtOrigin, Count };
};
constexpr size_t mostVariableLookbehinds = 256 / LookbehindStep::Count;

struct Translation {
  /// The pattern as it was written.
  std::string source;
  /// Groups keep their numbers. The definitions go after everything else.
  std::string pattern, definitions;
  /// Set if the pattern is that simple. Then it has no groups, and no empty match.
  std::optional<LiteralSearch> literal;
  std::optional<ClassSearch> characterClass;
  std::optional<RunSearch> run;
  std::optional<InfixMatch> infix;
  /// Whether a match can only start where the subject does.
  bool isAnchored = false;
  size_t groups = 0;
  std::map<std::string, size_t, std::less<>> groupNames;
  /// No match has fewer characters.
  size_t shortestMatch = 0;
  /// Whether it has an atomic group or a possessive repeat of a group.
  bool hasAtomicGroup = false;
  /// For each look-behind of variable length, the most bytes that it can span.
  std::vector<size_t> lookbehindReaches;
};

/// A malformed pattern is an Error.
Translation translateRegex(Text pattern, unsigned flags);

} // namespace ktrc::rt
