#include "runtime/json/path.h"

#include <algorithm>
#include <charconv>

namespace ktrc::rt::json {
namespace {

class PathParser {
public:
  explicit PathParser(std::string_view text) : rest_(text) {}

  Path whole() {
    Path path = selectors(".[( ");
    if (!trimmed(rest_).empty())
      fail("'.' or '['");
    if (!path.empty() && path.back().names.size() > 1)
      throw Error("a path that ends with several names is not supported");
    return path;
  }

private:
  [[noreturn]] void fail(std::string_view expected) const { throw Error("expected ", expected, " at ", quote(rest_)); }

  /// Bounds the depth of the path, and so of all recursion over it.
  void countTerm() {
    if (constexpr int mostTerms = 2000; ++terms_ > mostTerms)
      throw Error("a path with more than ", mostTerms, " terms is not supported");
  }

  bool takeHere(std::string_view token) {
    const bool found = rest_.starts_with(token);
    rest_.remove_prefix(found ? token.size() : 0);
    return found;
  }
  bool take(std::string_view token) {
    while (takeHere(" ")) {
    }
    return takeHere(token);
  }
  void expect(std::string_view token) {
    if (!take(token))
      fail(quote(token));
  }
  std::string takeUntil(std::string_view stops) {
    std::string text(rest_.substr(0, rest_.find_first_of(stops)));
    rest_.remove_prefix(text.size());
    return text;
  }

  template <class T>
  std::optional<T> number() {
    take("");
    T value{};
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), value);
    if (error != std::errc())
      return std::nullopt;
    rest_ = {end, rest_.end()};
    return value;
  }

  std::optional<std::string> quoted() {
    const std::string_view mark = take("'") ? "'" : take("\"") ? "\"" : "";
    if (mark.empty())
      return std::nullopt;
    std::string text;
    for (; !takeHere(mark); rest_.remove_prefix(1)) {
      if (takeHere("\\") && rest_.find_first_of("bfnrtu") == 0)
        throw Error("an escape by letter is not supported");
      if (rest_.empty())
        fail("a closing quote");
      text += rest_[0];
    }
    return text;
  }

  Path selectors(std::string_view nameEnds) {
    Path path;
    while (rest_.starts_with('.') || rest_.starts_with('[')) {
      countTerm();
      const bool isDeep = takeHere("..");
      takeHere(".");
      path.push_back(takeHere("[") ? bracket() : takeHere("*") ? Selector{Selector::Wildcard} : member(nameEnds));
      path.back().isDeep = isDeep;
    }
    return path;
  }

  Selector member(std::string_view nameEnds) {
    std::string name = takeUntil(nameEnds);
    if (name.empty())
      fail("a name");
    if (rest_.starts_with('('))
      throw Error("the function ", quote(name), " is not supported");
    return {.kind = Selector::Members, .names = {std::move(name)}};
  }

  Selector bracket() {
    Selector selector{Selector::Wildcard};
    if (take("?")) {
      selector = {.kind = Selector::Filter, .conditions = {negation()}};
    } else if (!take("*")) {
      do {
        if (auto name = quoted())
          selector.names.push_back(std::move(*name));
        else if (const auto index = number<int64_t>())
          selector.indices.push_back(*index);
      } while (take(","));
      if (selector.names.empty() && selector.indices.size() <= 1 && take(":")) {
        selector.kind = Selector::Slice;
        if (!selector.indices.empty())
          selector.from = selector.indices[0];
        selector.to = number<int64_t>();
      } else if (selector.names.empty() == selector.indices.empty()) {
        fail("names or indices");
      } else {
        selector.kind = selector.names.empty() ? Selector::Indices : Selector::Members;
      }
    }
    expect("]");
    return selector;
  }

  static Term combine(Term::Kind kind, std::vector<Term> operands) {
    return {.kind = kind, .operands = std::move(operands)};
  }

  Term disjunction() {
    const Term left = conjunction();
    return take("||") ? combine(Term::Or, {left, disjunction()}) : left;
  }
  Term conjunction() {
    const Term left = negation();
    return take("&&") ? combine(Term::And, {left, conjunction()}) : left;
  }
  Term negation() {
    countTerm();
    if (take("!"))
      return combine(Term::Not, {negation()});
    if (!take("("))
      return comparison();
    Term inner = disjunction();
    expect(")");
    return inner;
  }

  Term comparison() {
    struct Relation {
      std::string_view token;
      Term::Kind kind;
      bool swaps = false, negates = false;
    };
    static constexpr Relation relations[] = {{"==", Term::Equal},
                                             {"!=", Term::Equal, false, true},
                                             {"<=", Term::LessOrEqual},
                                             {"<", Term::Less},
                                             {">=", Term::LessOrEqual, true},
                                             {">", Term::Less, true},
                                             {"=~", Term::Matches},
                                             {"in", Term::In},
                                             {"nin", Term::In, false, true}};
    Term left = operand();
    for (const Relation &relation : relations) {
      if (!take(relation.token))
        continue;
      Term term = combine(relation.kind, {left, operand()});
      if (relation.swaps)
        std::ranges::reverse(term.operands);
      return relation.negates ? combine(Term::Not, {term}) : term;
    }
    if (rest_.find_first_of(")&|") != 0)
      throw Error("the operator ", quote(takeUntil(" ")), " is not supported");
    if (left.kind != Term::Relative && left.kind != Term::Absolute)
      fail("an operator");
    return left;
  }

  Term operand() {
    countTerm();
    if (const bool isRelative = take("@"); isRelative || take("$")) {
      Term term{.kind = isRelative ? Term::Relative : Term::Absolute, .path = selectors(".[( )<>=!&|")};
      for (const Selector &selector : term.path)
        if (!selector.isPlainMember() &&
            (selector.kind != Selector::Indices || selector.indices.size() > 1 || selector.isDeep))
          throw Error("a path to several values inside a filter is not supported");
      return term;
    }
    if (auto text = quoted())
      return {.kind = Term::String, .text = std::move(*text)};
    if (take("null"))
      return {Term::Null};
    if (const bool isTrue = take("true"); isTrue || take("false"))
      return {Term::Boolean, isTrue ? 1. : 0.};
    if (take("/")) {
      std::string pattern = takeUntil("/");
      while (pattern.ends_with('\\') && takeHere("/"))
        pattern += "/" + takeUntil("/");
      expect("/");
      const std::string flags = takeUntil(" )&|");
      return {.kind = Term::Pattern, .text = flags.empty() ? pattern : cat("(?", flags, ")", pattern)};
    }
    if (take("[")) {
      Term list{Term::List};
      for (; !take("]"); take(","))
        list.operands.push_back(operand());
      return list;
    }
    if (const auto value = number<double>())
      return {Term::Number, *value};
    fail("a value");
  }

  std::string_view rest_;
  int terms_ = 0;
};

} // namespace

Path parsePath(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('$') || text.starts_with('@'))
    return PathParser(text.substr(1)).whole();
  return PathParser(cat(".", text)).whole();
}

} // namespace ktrc::rt::json
