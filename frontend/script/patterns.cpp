// Regular expressions, and the methods that search, replace and split.
#include "frontend/script/builder.h"
#include "runtime/base/strings.h"
#include "runtime/functions/ecma_search.h"
#include "runtime/regex/regex.h"
#include "runtime/text/unicode.h"

#include <algorithm>
#include <charconv>

namespace ktrc::frontend::script {
namespace {

using ir::call;
using rt::cat;
using Text = std::string_view;
/// Of UTF-16 units, with both ends.
using Ranges = std::vector<std::pair<char32_t, char32_t>>;

constexpr char32_t lastUnit = 0xFFFF;

/// The ranges are in order.
Ranges complement(const Ranges &ranges) {
  Ranges gaps;
  char32_t next = 0;
  for (const auto &[low, high] : ranges)
    gaps.emplace_back(next, low - 1), next = high + 1;
  gaps.emplace_back(next, lastUnit);
  return gaps;
}

/// Rewrites a JavaScript pattern in Java's syntax. It declines where the two would match differently.
class Translator {
public:
  Translator(const Builder &builder, Text source, Text flags)
      : builder_(builder), ignoresCase_(flags.contains('i')), multiline_(flags.contains('m')) {
    rt::forEachUnit(source, [&](char16_t unit) { source_ += unit; });
    for (const char flag : flags)
      if (Text("gim").find(flag) == Text::npos || std::ranges::count(flags, flag) > 1)
        decline("these flags");
  }

  std::string translate() {
    const Piece whole = alternatives(0);
    if (at_ < source_.size())
      decline("an unopened group");
    return cat(ignoresCase_ ? "(?i)" : "", whole.text);
  }

private:
  struct Piece {
    std::string text;
    bool mayBeEmpty = false, hasGroup = false, hasInnerGroup = false;
  };

  [[noreturn]] void decline(Text what) const { builder_.decline(cat(what, " in a regular expression")); }
  bool sees(std::u16string_view text) const { return std::u16string_view(source_).substr(at_).starts_with(text); }
  bool accept(std::u16string_view text) { return sees(text) && (at_ += text.size(), true); }
  bool seesDigit() const { return at_ < source_.size() && source_[at_] >= '0' && source_[at_] <= '9'; }
  char32_t take() {
    if (at_ == source_.size())
      decline("an early end");
    return source_[at_++];
  }

  static std::string spell(char32_t c) {
    if (c < 0x80 && std::isalnum(static_cast<int>(c)))
      return {static_cast<char>(c)};
    if (c >= ' ' && c < 0x7F)
      return {'\\', static_cast<char>(c)};
    char digits[8];
    return cat("\\x{", Text(digits, std::to_chars(digits, std::end(digits), uint32_t{c}, 16).ptr), "}");
  }

  static std::string spell(const Ranges &ranges, bool negated = false) {
    std::string text;
    const auto add = [&](char32_t low, char32_t high, char32_t offset) {
      if (low <= high)
        text += low == high ? spell(low + offset) : cat(spell(low + offset), "-", spell(high + offset));
    };
    for (const auto &[low, high] : ranges) {
      add(low, std::min<char32_t>(high, 0xD7FF), 0);
      add(std::max<char32_t>(low, 0xD800), std::min<char32_t>(high, 0xDFFF), rt::standInOffset);
      add(std::max<char32_t>(low, 0xE000), high, 0);
    }
    if (ranges.empty())
      return spell({{0, lastUnit}}, !negated);
    const bool isSingle = !negated && ranges.size() == 1 && ranges[0].first == ranges[0].second;
    return isSingle ? text : cat(negated ? "[^" : "[", text, "]");
  }

  Ranges single(char32_t c) const {
    if (ignoresCase_ && c >= 0x80)
      decline("ignoring the case of a letter beyond ASCII");
    return {{c, c}};
  }

  /// After the backslash.
  Ranges escape() {
    const char32_t letter = take();
    const auto named = [&](const Ranges &ranges) { return letter >= 'a' ? ranges : complement(ranges); };
    if (letter == 'd' || letter == 'D')
      return named({{'0', '9'}});
    if (letter == 'w' || letter == 'W')
      return named({{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}});
    if (letter == 's' || letter == 'S')
      return named({{'\t', '\r'},
                    {' ', ' '},
                    {0xA0, 0xA0},
                    {0x1680, 0x1680},
                    {0x180E, 0x180E},
                    {0x2000, 0x200A},
                    {0x2028, 0x2029},
                    {0x202F, 0x202F},
                    {0x205F, 0x205F},
                    {0x3000, 0x3000},
                    {0xFEFF, 0xFEFF}});
    if (const size_t index = std::u32string_view(U"bfnrtv").find(letter); index != Text::npos)
      return single(U"\b\f\n\r\t\v"[index]);
    if (letter == 'x' || letter == 'u') {
      std::string digits;
      while (digits.size() < (letter == 'x' ? 2U : 4U))
        digits += static_cast<char>(std::min<char32_t>(take(), 0x7F));
      const char *end = digits.data() + digits.size();
      if (uint32_t unit = 0; std::from_chars(digits.data(), end, unit, 16).ptr == end)
        return single(unit);
    }
    if (letter == '0' && !seesDigit())
      return single(0);
    if (letter < 0x80 && std::isalnum(static_cast<int>(letter)))
      decline(letter <= '9' ? "a back reference" : "an unusual escape");
    return single(letter);
  }

  Ranges member() { return accept(u"\\") ? escape() : single(take()); }

  std::string characterClass() {
    const bool negated = accept(u"^");
    const auto isSingle = [](const Ranges &ranges) {
      return ranges.size() == 1 && ranges[0].first == ranges[0].second;
    };
    Ranges all;
    while (!accept(u"]")) {
      Ranges next = member();
      if (!sees(u"-]") && accept(u"-")) {
        const Ranges last = member();
        if (!isSingle(next) || !isSingle(last) || last[0] < next[0])
          decline("an unusual range");
        next[0].second = last[0].second;
      }
      all.insert(all.end(), next.begin(), next.end());
    }
    return spell(all, negated);
  }

  Piece group(int depth) {
    const Text opening = accept(u"?:") ? "(?:" : accept(u"?=") ? "(?=" : accept(u"?!") ? "(?!" : "(";
    const Piece inner = alternatives(depth + 1);
    if (!accept(u")"))
      decline("an unclosed group");
    return {cat(opening, inner.text, ")"), inner.mayBeEmpty || opening == "(?=" || opening == "(?!",
            inner.hasGroup || opening == "(", inner.hasGroup};
  }

  Piece atom(int depth) {
    const std::string inLine = spell({{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}}, true);
    if (accept(u"^"))
      return {multiline_ ? cat("(?<!", inLine, ")") : "^", true};
    if (accept(u"$"))
      return {multiline_ ? cat("(?!", inLine, ")") : "\\z", true};
    // Java's own boundary counts letters beyond ASCII.
    if (accept(u"\\b"))
      return {R"((?:(?<=\w)(?!\w)|(?<!\w)(?=\w)))", true};
    if (accept(u"\\B"))
      return {R"((?:(?<=\w)(?=\w)|(?<!\w)(?!\w)))", true};
    if (accept(u"."))
      return {inLine};
    if (accept(u"("))
      return group(depth);
    if (accept(u"["))
      return {characterClass()};
    if (sees(u"*") || sees(u"+") || sees(u"?") || sees(u"{"))
      decline("a repeat of nothing");
    return {spell(member())};
  }

  std::string digits() {
    std::string text;
    while (seesDigit())
      text += static_cast<char>(take());
    return text;
  }

  Piece term(int depth) {
    Piece piece = atom(depth);
    std::string repeat = accept(u"*") ? "*" : accept(u"+") ? "+" : accept(u"?") ? "?" : "";
    bool isOptional = repeat != "+";
    if (repeat.empty() && accept(u"{")) {
      const std::string least = digits();
      repeat = cat("{", least, accept(u",") ? "," + digits() : "", "}");
      if (least.empty() || !accept(u"}"))
        decline("an unusual repeat");
      isOptional = least.find_first_not_of('0') == Text::npos;
    }
    if (repeat.empty())
      return piece;
    // JavaScript refuses an empty round, and clears the groups inside at each round.
    if (piece.mayBeEmpty || (piece.hasInnerGroup && repeat != "?"))
      decline("this repeated group");
    piece.text += repeat + (accept(u"?") ? "?" : "");
    piece.mayBeEmpty = isOptional;
    return piece;
  }

  Piece alternatives(int depth) {
    constexpr int deepest = 50;
    if (depth > deepest)
      decline("very deep nesting");
    Piece all;
    do {
      bool mayBeEmpty = true;
      while (at_ < source_.size() && !sees(u"|") && !sees(u")")) {
        const Piece next = term(depth);
        all.text += next.text, all.hasGroup |= next.hasGroup, mayBeEmpty &= next.mayBeEmpty;
      }
      all.mayBeEmpty |= mayBeEmpty;
    } while (accept(u"|") && (all.text += '|', true));
    return all;
  }

  const Builder &builder_;
  const bool ignoresCase_, multiline_;
  std::u16string source_;
  size_t at_ = 0;
};

Text flagsOf(const Value &pattern) { return Text(pattern.expr->text).substr(0, pattern.expr->text.find('/')); }
bool isGlobal(const Value &pattern) { return flagsOf(pattern).find('g') != Text::npos; }

Value texts(ExprPtr array, bool nullable, bool split) {
  return {
      .kind = Value::Array, .expr = std::move(array), .nullable = nullable, .split = split, .element = Value::String};
}

Value matches(ExprPtr text, bool all, ExprPtr pattern) {
  Value found = texts(call("ecma_regex_match", {std::move(text), ir::boolean(all), std::move(pattern)}), true, true);
  // One match has `index` and `input` too.
  return found.traits = all ? 0 : Value::Irregular, found;
}

} // namespace

ExprPtr Builder::patternOf(const Value &pattern) {
  const Text flags = flagsOf(pattern);
  const std::string java = Translator(*this, Text(pattern.expr->text).substr(flags.size() + 1), flags).translate();
  try {
    rt::Regex::cached(java);
  } catch (const rt::Error &) {
    decline("this regular expression");
  }
  return ir::options({{"pattern", java}});
}

std::optional<Value> Builder::searchMethod(const Value &self, Text name, Arguments arguments) {
  if (arguments.empty())
    return std::nullopt;
  const Value &first = arguments[0];
  if (self.kind == Value::Pattern) {
    if (name == "exec")
      return matches(toString(first), false, patternOf(self));
    if (name != "test")
      return std::nullopt;
    const Value position = Value::number(call("ecma_regex_search", {toString(first), patternOf(self)}));
    return binary(">=", position, Value::number(ir::number(0)));
  }

  const bool isPattern = first.kind == Value::Pattern;
  if (name == "replace" && arguments.size() == 2) {
    const ExprPtr by = toString(arguments[1]);
    const ExprPtr result =
        isPattern ? call("ecma_regex_replace", {self.expr, by, ir::boolean(isGlobal(first)), patternOf(first)})
                  : call("ecma_replace", {self.expr, toString(first), by});
    return Value{Value::String, result, self.nullable, isPattern || self.split || first.split || arguments[1].split};
  }
  if (name == "split" && (arguments.size() == 1 || arguments[1].literalWithin(0, 1000))) {
    ExprPtr parts = isPattern ? call("ecma_regex_split", {self.expr, patternOf(first)})
                              : choose(first.isUndefined(), array({&self, 1}).expr,
                                       call("ecma_split", {self.expr, toString(first)}));
    if (arguments.size() > 1)
      parts = call("ecma_array_slice", {parts, ir::number(0), arguments[1].expr});
    return texts(parts, false, self.split || !first.isLiteral(Value::String) || first.expr->text.empty());
  }
  if ((name != "match" && name != "search") || (!isPattern && !first.isLiteral(Value::String)))
    return std::nullopt;
  const Value pattern = isPattern ? first : function("RegExp", {&first, 1});
  if (name == "search")
    return Value::number(call("ecma_regex_search", {self.expr, patternOf(pattern)}));
  return matches(self.expr, isGlobal(pattern), patternOf(pattern));
}

} // namespace ktrc::frontend::script
