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

} // namespace fn
} // namespace ktrc::rt
