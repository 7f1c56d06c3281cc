#include "runtime/regex/translator.h"

#include "runtime/regex/pattern_reader.h"
#include "runtime/text/unicode.h"

#include <algorithm>
#include <span>
#include <utility>

namespace ktrc::rt {
namespace {

constexpr size_t unbounded = INT32_MAX;

/// A translated part of a pattern.
struct Piece {
  std::string pattern;
  /// The fewest and the most characters that it matches.
  size_t shortest = 0, longest = 0;
  /// Set if the piece does nothing else.
  std::optional<LiteralSearch> literal;
  std::optional<ClassSearch> characterClass;
  std::optional<InfixMatch> infix;
  std::optional<RunSearch> run;
  /// What it is, or for a sequence whether it begins with `Start`.
  enum Role : uint8_t { Other, Start, End, Dot, DotStar } role = Other;
};

Piece assertion(Text pattern) { return {cat("(?:", pattern, ")")}; }

Piece inRole(Piece piece, Piece::Role role) {
  piece.role = role;
  return piece;
}

Piece oneOf(const CharSet &set) { return {set.pattern(), 1, 1, set.asLiteral(), set.asClass()}; }

std::optional<LiteralSearch> joinedLiteral(std::span<const Piece> items) {
  LiteralSearch all;
  for (const Piece &item : items) {
    if (!item.literal)
      return std::nullopt;
    all.text += item.literal->text;
    all.caseBits += item.literal->caseBits;
  }
  return all;
}

std::optional<InfixMatch> asInfix(std::span<const Piece> items) {
  const auto takeFirst = [&](Piece::Role role) {
    return !items.empty() && items.front().role == role && (items = items.subspan(1), true);
  };
  const auto takeLast = [&](Piece::Role role) {
    return !items.empty() && items.back().role == role && (items = items.first(items.size() - 1), true);
  };
  takeFirst(Piece::Start);
  takeLast(Piece::End);
  const bool openStart = takeFirst(Piece::DotStar), openEnd = takeLast(Piece::DotStar);
  const std::optional<LiteralSearch> literal = joinedLiteral(items);
  if (!literal || literal->text.empty() || !(openStart || openEnd))
    return std::nullopt;
  return InfixMatch{*literal, openStart, openEnd};
}

Piece sequenceOf(std::span<const Piece> items) {
  Piece all{.literal = joinedLiteral(items), .infix = asInfix(items)};
  for (const Piece &item : items) {
    all.pattern += item.pattern;
    all.shortest = std::min(all.shortest + item.shortest, unbounded);
    all.longest = std::min(all.longest + item.longest, unbounded);
  }
  if (items.size() == 1) {
    all.characterClass = items.front().characterClass;
    all.run = items.front().run;
  }
  if (!items.empty() && items.front().role == Piece::Start)
    all.role = Piece::Start;
  return all;
}

Piece eitherOf(const std::vector<Piece> &choices) {
  Piece all = choices.front();
  for (size_t i = 1; i < choices.size(); ++i)
    all = {cat(all.pattern, "|", choices[i].pattern), std::min(all.shortest, choices[i].shortest),
           std::max(all.longest, choices[i].longest)};
  return all;
}

/// The line terminators other than LF, which is one only where it does not follow CR.
#define OTHER_LINE_ENDS R"(\r\x{85}\x{2028}\x{2029})"

class Translator {
public:
  Translator(Text pattern, unsigned flags)
      : in_(pattern, flags & UnicodeClasses ? flags | UnicodeCase : flags), result_{std::string(pattern)} {}

  Translation translate() {
    Piece whole = eitherOf(alternatives());
    if (in_.peek() != PatternReader::end)
      throw Error("a ')' closes no group");
    // In Java a reference to a group that does not exist merely fails to match.
    std::string unsetGroups;
    for (size_t group = result_.groups; group < highestReference_; ++group)
      unsetGroups += "()";
    if (const std::string all = unsetGroups + result_.definitions; !all.empty())
      result_.definitions = cat("(?(DEFINE)", all, ")");
    result_.pattern = std::move(whole.pattern);
    result_.shortestMatch = whole.shortest;
    if (whole.shortest > 0)
      result_.literal = std::move(whole.literal);
    result_.characterClass = whole.characterClass;
    result_.run = whole.run;
    result_.infix = std::move(whole.infix);
    result_.isAnchored = whole.role == Piece::Start;
    return std::move(result_);
  }

private:
  bool has(RegexFlag flag) const { return in_.flags & flag; }

  std::vector<Piece> alternatives() {
    std::vector<Piece> choices;
    do
      choices.push_back(sequence());
    while (in_.accept('|'));
    return choices;
  }

  Piece sequence() {
    std::vector<Piece> items;
    while (in_.peek() != PatternReader::end && in_.peek() != '|' && in_.peek() != ')')
      if (const std::optional<Piece> item = atom())
        items.push_back(repeated(*item));
    return sequenceOf(items);
  }

  std::optional<size_t> count() {
    std::optional<size_t> value;
    while (const std::optional<unsigned> digit = in_.acceptDigit(10))
      value = std::min(value.value_or(0) * 10 + *digit, unbounded);
    return value;
  }

  Piece repeated(const Piece &item) {
    size_t least = 0, most = unbounded;
    if (in_.accept('?')) {
      most = 1;
    } else if (in_.accept('+')) {
      least = 1;
    } else if (in_.accept('{')) {
      const std::optional<size_t> first = count();
      if (!first)
        throw Error("a '{' is not followed by a count; write \\{ for the character itself");
      least = *first;
      most = in_.accept(',') ? count().value_or(unbounded) : least;
      in_.expect('}');
      if (most < least)
        throw Error("the counts of a repetition are in the wrong order");
    } else if (!in_.accept('*')) {
      return item;
    }
    const Text manner = in_.accept('?') ? "?" : in_.accept('+') ? "+" : "";
    result_.hasAtomicGroup |= manner == "+" && item.pattern.starts_with('(');
    Piece piece{cat(item.pattern, "{", least, ",", most == unbounded ? "" : cat(most), "}", manner),
                std::min(item.shortest * least, unbounded), std::min(item.longest * most, unbounded)};
    // To PCRE2 a repeat with a choice of counts has no fixed length, even if it consumes nothing.
    if (least != most)
      piece.longest = std::max<size_t>(piece.longest, 1);
    if (item.characterClass && item.longest == 1 && least == 1 && most == unbounded && manner != "?")
      piece.characterClass = {item.characterClass->hasByte, true};
    else if (item.characterClass && item.longest == 1 && manner != "?")
      piece.run = RunSearch::of(*item.characterClass, least, most);
    if (item.role == Piece::Dot && least == 0 && most == unbounded && manner != "+")
      piece.role = Piece::DotStar;
    return piece;
  }

  /// Nothing for a group that only sets flags.
  std::optional<Piece> atom() {
    const char32_t c = in_.peek();
    if (c == '*' || c == '+' || c == '?')
      throw Error("a '", std::string(1, static_cast<char>(c)), "' has nothing before it to repeat");
    if (c == '{')
      return assertion("");
    if (in_.accept('('))
      return group();
    if (in_.accept('^'))
      return has(Multiline) ? lineStart() : inRole(assertion("\\A"), Piece::Start);
    if (in_.accept('$'))
      return inRole(lineEnd(has(Multiline)), Piece::End);
    if (in_.accept('.'))
      return inRole(oneOf(~lineEndsForDot()), Piece::Dot);
    if (std::optional<Piece> piece = c == '\\' ? specialEscape() : std::nullopt)
      return piece;
    return oneOf(in_.characters());
  }

  CharSet lineEndsForDot() const {
    if (has(DotAll))
      return {};
    return has(UnixLines) ? CharSet{{'\n', '\n'}} : CharSet{{'\n', '\n'}, {'\r', '\r'}, {0x85, 0x85}, {0x2028, 0x2029}};
  }

  Piece lineStart() const {
    return assertion(has(UnixLines) ? R"((?<![^\n])(?!\z))" : R"((?<![^\n)" OTHER_LINE_ENDS R"(])(?!\z|(?<=\r)\n))");
  }

  Piece lineEnd(bool anyLine) const {
    if (has(UnixLines))
      return assertion(anyLine ? R"((?![^\n]))" : R"((?=\n?\z))");
    return assertion(anyLine ? R"((?![^\n)" OTHER_LINE_ENDS R"(]|(?<=\r)\n))"
                             : R"((?=\z|(?:\r\n|(?<!\r)\n|[)" OTHER_LINE_ENDS R"(])\z))");
  }

  /// Unlike \w, this knows all letters and digits whatever the flags.
  Piece wordBoundary(bool wanted) const {
    const std::string word =
        has(UnicodeClasses) ? shorthandClass('w', UnicodeClasses)->pattern() : R"([0-9A-Z_a-z\p{L}\p{Nd}\p{Mn}])";
    // As one negative assertion it does not hide from PCRE2 what a match must start with.
    return assertion(cat("(?!(?(?<=", word, ")(?", wanted ? "=" : "!", word, ")|(?", wanted ? "!" : "=", word, ")))"));
  }

  Piece reference(size_t group) {
    highestReference_ = std::max(highestReference_, group);
    return {cat(has(CaseInsensitive) ? "(?i:" : "(?:", "\\g{", group, "})"), 0, unbounded};
  }

  /// An escape that does not stand for one character.
  std::optional<Piece> specialEscape() {
    for (const Text same : {"\\A", "\\G", "\\z"})
      if (in_.acceptRaw(same))
        return assertion(same);
    if (in_.acceptRaw("\\Z"))
      return lineEnd(false);
    if (in_.acceptRaw("\\b{g}"))
      throw Error("the boundary \\b{g} is not supported");
    if (in_.acceptRaw("\\b"))
      return wordBoundary(true);
    if (in_.acceptRaw("\\B"))
      return wordBoundary(false);
    if (in_.acceptRaw("\\R"))
      return Piece{R"((?:\r\n|\v))", 1, 2};
    if (in_.acceptRaw("\\X"))
      return Piece{"\\X", 1, unbounded};
    if (in_.acceptRaw("\\k")) {
      in_.expect('<');
      const std::string name = in_.until('>');
      if (!result_.groupNames.contains(name))
        throw Error("no group before \\k is named ", quote(name));
      return reference(result_.groupNames[name]);
    }
    size_t group = in_.peekRaw(1) - '0';
    if (group < 1 || group > 9)
      return std::nullopt;
    for (in_.skip(2); in_.peek() - '0' < 10 && group * 10 + (in_.peek() - '0') <= result_.groups; in_.skip())
      group = group * 10 + (in_.peek() - '0');
    return reference(group);
  }

  void readFlags() {
    constexpr std::u32string_view letters = U"dixmsuU";
    constexpr unsigned bits[] = {
        UnixLines, CaseInsensitive, Comments, Multiline, DotAll, UnicodeCase, UnicodeClasses | UnicodeCase};
    for (bool clearing = false;; in_.skip()) {
      if (const size_t index = letters.find(in_.peek()); index != Text::npos)
        in_.flags = clearing ? in_.flags & ~bits[index] : in_.flags | bits[index];
      else if (in_.peek() == 'c')
        throw Error("canonical equivalence is not supported");
      else if (in_.peek() != '-' || std::exchange(clearing, true))
        return;
    }
  }

  void nameNextGroup() {
    const std::string name = in_.until('>');
    const auto isAllowed = [](char c) { return isAsciiByte(c) && (isLetter(c) || isDigit(c)); };
    if (name.empty() || !std::ranges::all_of(name, isAllowed) || isDigit(name[0]))
      throw Error("the group name ", quote(name), " is not a Latin letter followed by letters and digits");
    if (!result_.groupNames.emplace(name, result_.groups + 1).second)
      throw Error("two groups are named ", quote(name));
  }

  /// What follows an opening parenthesis.
  std::optional<Piece> group() {
    const unsigned outerFlags = in_.flags;
    Text kind;
    if (in_.accept('?')) {
      for (const Text known : {"=", "!", ">", "<=", "<!"})
        if (kind.empty() && in_.acceptRaw(known))
          kind = known;
      if (kind.empty() && in_.acceptRaw("<")) {
        nameNextGroup();
      } else if (kind.empty()) {
        readFlags();
        if (in_.accept(')'))
          return std::nullopt;
        if (!in_.accept(':'))
          throw Error("a group that starts with '(?' is of no known kind");
        kind = ":";
      }
    }
    const size_t groupsBefore = result_.groups;
    result_.groups += kind.empty();
    result_.hasAtomicGroup |= kind == ">";
    if (++depth_ > PatternReader::deepestNesting)
      throw Error("groups are nested too deeply");
    const std::vector<Piece> choices = alternatives();
    in_.expect(')');
    --depth_;
    in_.flags = outerFlags;

    Piece body = eitherOf(choices);
    const auto varies = [](const Piece &choice) { return choice.shortest != choice.longest; };
    if (kind.starts_with('<') && std::ranges::any_of(choices, varies)) {
      if (result_.groups != groupsBefore)
        throw Error("a capturing group in a look-behind of variable length is not supported");
      return variableLookbehind(body, kind.substr(1));
    }
    body.pattern = cat(kind.empty() ? "(" : "(?", kind, body.pattern, ")");
    if (kind.ends_with('=') || kind.ends_with('!'))
      return assertion(body.pattern);
    return Piece{body.pattern, body.shortest, body.longest, kind.empty() ? std::nullopt : body.literal};
  }

  Piece variableLookbehind(const Piece &body, Text sense) {
    const size_t index = result_.lookbehindReaches.size();
    if (index == mostVariableLookbehinds)
      throw Error("so many look-behinds of variable length are not supported");
    constexpr size_t longestCharacter = 4;
    result_.lookbehindReaches.push_back(body.longest * longestCharacter);
    const auto callOut = [&](size_t step) { return cat("(?C", index * LookbehindStep::Count + step, ")"); };
    const std::string name = cat("behind", index);
    result_.definitions += cat("(?<", name, ">(?:", body.pattern, ")", callOut(LookbehindStep::RequireAtOrigin),
                               "|(?<=(?=", callOut(LookbehindStep::RequireInReach), "(?&", name, "))(?s:.)))");
    return assertion(cat("(?", sense, callOut(LookbehindStep::SetOrigin), "(?&", name, "))"));
  }

  PatternReader in_;
  Translation result_;
  size_t highestReference_ = 0;
  int depth_ = 0;
};

#undef OTHER_LINE_ENDS

} // namespace

Translation translateRegex(Text pattern, unsigned flags) {
  try {
    // Java 8 rewrites only the characters of the pattern that have other forms.
    if (flags & CanonicalEquivalence && !isAscii(pattern))
      throw Error("canonical equivalence for characters beyond ASCII is not supported");
    return Translator(pattern, flags).translate();
  } catch (const Error &error) {
    throw Error("in the regular expression ", quote(pattern), ", ", error.what());
  }
}

} // namespace ktrc::rt
