// Regular expressions with the syntax and meaning of java.util.regex, run by PCRE2's JIT.
#pragma once

#include "runtime/base/error.h"
#include "runtime/value/text_builder.h"

#include <memory>

namespace ktrc::rt {

/// The flags of java.util.regex.Pattern.
enum RegexFlag : unsigned {
  UnixLines = 1,
  CaseInsensitive = 2,
  Comments = 4,
  Multiline = 8,
  Literal = 16,
  DotAll = 32,
  UnicodeCase = 64,
  CanonicalEquivalence = 128,
  UnicodeClasses = 256,
};

/// A match, or the lack of one. It is valid until its thread next uses any Regex.
class Match {
public:
  Match() = default;
  Match(const char *subject, const size_t *offsets, size_t groups)
      : subject_(subject), offsets_(offsets), groups_(groups) {}

  explicit operator bool() const { return groups_ != 0; }
  /// Byte offsets in the subject.
  size_t begin() const { return offsets_[0]; }
  size_t end() const { return offsets_[1]; }
  /// Group 0 is the whole match. Nothing for a group that took no part.
  std::optional<Text> group(size_t index) const {
    if (index >= groups_ || offsets_[2 * index] == Text::npos)
      return std::nullopt;
    return Text(subject_ + offsets_[2 * index], subject_ + offsets_[2 * index + 1]);
  }

private:
  const char *subject_ = nullptr;
  const size_t *offsets_ = nullptr;
  size_t groups_ = 0;
};

/// What a match is replaced by. It views its text.
struct Replacement {
  static Replacement literal(Text text) { return {text, false}; }
  /// Java's template: `$1` and `${name}` are groups, and a backslash quotes the next character.
  static Replacement withGroups(Text text) { return {text, text.find_first_of("$\\") != Text::npos}; }

  Text text;
  bool isTemplate;
};

/// Any number of threads may use one at once, and matching allocates nothing. Subjects must be valid UTF-8.
/// A match that needs more backtracking than can be had is an Error.
class Regex {
public:
  /// A malformed pattern is an Error.
  explicit Regex(Text pattern, unsigned flags = 0);
  Regex(Regex &&) noexcept;
  Regex &operator=(Regex &&) noexcept;
  ~Regex();

  /// From a small cache of this thread's, for patterns that come from rows. Valid until the thread's next call.
  static const Regex &cached(Text pattern, unsigned flags = 0);

  /// Not counting group 0.
  size_t groupCount() const;
  std::optional<size_t> groupNamed(Text name) const;

  /// Matches the whole subject.
  Match match(Text subject) const;
  bool matches(Text subject) const { return static_cast<bool>(match(subject)); }
  /// The first match at or after a byte offset, which is that of a character or the subject's size.
  Match find(Text subject, size_t from = 0) const;
  /// The match after `previous`, as Matcher.find gives it.
  Match findNext(Text subject, const Match &previous) const;

  /// Appends the subject with its first `limit` matches replaced. If there is no match it appends nothing and gives
  /// false. A malformed template is an Error once it is used.
  bool replace(TextBuilder &out, Text subject, Replacement replacement, size_t limit = SIZE_MAX) const;
  /// Sets `parts` as String.split does: a positive limit is the most parts, and 0 drops empty parts at the end.
  void split(Text subject, std::vector<Text> &parts, int limit = 0) const;

private:
  struct Program;
  void expand(TextBuilder &out, const Match &match, Text replacement) const;

  std::unique_ptr<Program> program_;
};

} // namespace ktrc::rt
