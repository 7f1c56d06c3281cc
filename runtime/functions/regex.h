// Java's regular expressions.
#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt {

class Regex;

/// Settings: `pattern`; `expand`, if its variables are to be expanded; and `flags`, of RegexFlag.
class Pattern {
public:
  Pattern(const Settings &settings, const Site &site);
  Pattern(const Pattern &) = delete;
  ~Pattern();

  const Regex &regex() const { return *regex_; }

private:
  const Regex *regex_;
};

namespace fn {

/// Whether the whole text matches.
KTRC_FUNCTION bool regexMatches(Text text, const Pattern &pattern);
KTRC_FUNCTION Checked<bool> regexMatchesDynamic(Frame &frame, Text text, Text pattern);

/// The groups of a whole match, as Parts, or null. It fails if the pattern does not have `count` groups.
KTRC_FUNCTION Checked<std::optional<Binary>> regexGroups(Frame &frame, Text text, int64_t count,
                                                         const Pattern &pattern);

/// Replaces every match by the replacement as it stands.
KTRC_FUNCTION Text regexReplace(Frame &frame, Text text, Text replacement, const Pattern &pattern);
/// The same, with `$1`, `${name}` and backslashes in the replacement read as Java reads them.
KTRC_FUNCTION Checked<Text> regexReplaceGroups(Frame &frame, Text text, Text replacement, const Pattern &pattern);

} // namespace fn
} // namespace ktrc::rt
