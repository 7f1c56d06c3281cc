#include "frontend/xpath/xpath.h"
#include "ir/diagnostics.h"

#include <algorithm>

namespace ktrc::frontend::xpath {
namespace {

using enum ValueType;

struct Signature {
  std::string_view name;
  ValueType result;
  size_t required;
  /// A letter for each parameter: s for a String, n for a Number, e for nodes, and x for anything. `+` repeats `s`.
  std::string_view parameters;
};

// clang-format off
constexpr Signature signatures[] = {
    {"last", Number, 0, ""}, {"position", Number, 0, ""}, {"count", Number, 1, "e"}, {"id", Nodes, 1, "x"},
    {"local-name", String, 0, "e"}, {"namespace-uri", String, 0, "e"}, {"name", String, 0, "e"},
    {"string", String, 0, "x"}, {"concat", String, 2, "s+"}, {"starts-with", Boolean, 2, "ss"},
    {"contains", Boolean, 2, "ss"}, {"substring-before", String, 2, "ss"}, {"substring-after", String, 2, "ss"},
    {"substring", String, 2, "snn"}, {"string-length", Number, 0, "s"}, {"normalize-space", String, 0, "s"},
    {"translate", String, 3, "sss"}, {"boolean", Boolean, 1, "x"}, {"not", Boolean, 1, "x"}, {"true", Boolean, 0, ""},
    {"false", Boolean, 0, ""}, {"lang", Boolean, 1, "s"}, {"number", Number, 0, "x"}, {"sum", Number, 1, "e"},
    {"floor", Number, 1, "n"}, {"ceiling", Number, 1, "n"}, {"round", Number, 1, "n"},
    {"upper-case", String, 1, "s"}, {"lower-case", String, 1, "s"}, {"ends-with", Boolean, 2, "ss"}};

constexpr std::string_view axes[] = {
    "ancestor", "ancestor-or-self", "attribute", "child", "descendant", "descendant-or-self", "following",
    "following-sibling", "namespace", "parent", "preceding", "preceding-sibling", "self"};
// clang-format on

constexpr std::string_view nodeTypes[] = {"node", "text", "comment", "processing-instruction"};

/// From the loosest to the tightest. Those before `firstArithmetic` give Booleans.
constexpr std::string_view operators[][4] = {
    {"or"}, {"and"}, {"=", "!="}, {"<=", ">=", "<", ">"}, {"+", "-"}, {"*", "div", "mod"}};
constexpr size_t firstArithmetic = 4;

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool mayStartName(char c) { return c < 0 || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); }

Expr asNumber(Expr value) {
  return value.type == Number ? value : Expr{Expr::Call, Number, "number", {std::move(value)}};
}
Expr asString(Expr value) {
  return value.type != Number ? value : Expr{Expr::Call, String, "string", {std::move(value)}};
}

class Parser {
public:
  Parser(std::string_view text, const std::vector<std::string> &variables) : rest_(text), variables_(variables) {}

  Expr whole() {
    Expr result = operation(0);
    if (peek())
      fail("an operator");
    return result;
  }

private:
  [[noreturn]] void fail(std::string_view expected) const {
    throw rt::Error("expected ", expected, rest_.empty() ? " at its end" : rt::cat(" at ", rt::quote(rest_)));
  }
  char peek() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return at(0);
  }
  char at(size_t offset) const { return offset < rest_.size() ? rest_[offset] : '\0'; }
  std::string take(size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return std::string(taken);
  }
  bool accept(std::string_view token) {
    peek();
    return !token.empty() && rest_.starts_with(token) && (take(token.size()), true);
  }
  void expect(std::string_view token) {
    if (!accept(token))
      fail(rt::quote(token));
  }

  std::string_view peekName() {
    size_t size = mayStartName(peek());
    while (size && (mayStartName(at(size)) || isDigit(at(size)) || at(size) == '-' || at(size) == '.'))
      ++size;
    return rest_.substr(0, size);
  }
  std::string name() { return peekName().empty() ? (fail("a name"), "") : take(peekName().size()); }
  bool nameIsFollowedBy(std::string_view token) {
    const size_t size = peekName().size();
    return size && rt::trimmed(rest_.substr(size)).starts_with(token);
  }

  /// Bounds the depth of the tree, and so of all recursion over it.
  void countNode() {
    constexpr int mostNodes = 500;
    if (++nodes_ > mostNodes)
      throw rt::Error("it has more than ", mostNodes, " terms");
  }
  static Expr requireNodes(Expr value, std::string_view user) {
    if (value.type != Nodes)
      throw rt::Error(user, " needs nodes");
    return value;
  }

  Expr operation(size_t level) {
    if (level == std::size(operators))
      return unary();
    for (Expr left = operation(level + 1);;) {
      const auto *found = std::ranges::find_if(operators[level], [&](std::string_view op) { return accept(op); });
      if (found == std::end(operators[level]))
        return left;
      Expr right = operation(level + 1);
      left = level < firstArithmetic
                 ? Expr{Expr::Operation, Boolean, std::string(*found), {std::move(left), std::move(right)}}
                 : Expr{Expr::Operation,
                        Number,
                        std::string(*found),
                        {asNumber(std::move(left)), asNumber(std::move(right))}};
    }
  }

  Expr unary() {
    countNode();
    if (accept("-"))
      return {Expr::Operation, Number, "-", {asNumber(unary())}};
    Expr left = path();
    for (; accept("|"); countNode())
      left = {Expr::Operation, Nodes, "|", {requireNodes(std::move(left), "'|'"), requireNodes(path(), "'|'")}};
    return left;
  }

  Expr path() {
    Expr result{Expr::Path, Nodes};
    if (std::optional<Expr> start = primary()) {
      while (peek() == '[')
        start = Expr{Expr::Filter, Nodes, "", {requireNodes(std::move(*start), "a predicate"), predicate()}};
      if (peek() != '/')
        return std::move(*start);
      result.operands.push_back(requireNodes(std::move(*start), "'/'"));
    } else if (peek() != '/') {
      result.steps.push_back(step());
    } else {
      result.isAbsolute = true;
      const std::string_view next = rt::trimmed(rest_.substr(1));
      if (at(1) != '/' && (next.empty() || !(mayStartName(next[0]) || std::ranges::contains(".@*", next[0]))))
        return take(1), result;
    }
    while (peek() == '/') {
      if (accept("//"))
        result.steps.push_back({"descendant-or-self", "node"});
      else
        take(1);
      result.steps.push_back(step());
    }
    return result;
  }

  PathStep step() {
    PathStep result{"child"};
    if (accept("..")) {
      result = {"parent", "node"};
    } else if (accept(".")) {
      result = {"self", "node"};
    } else {
      if (accept("@")) {
        result.axis = "attribute";
      } else if (nameIsFollowedBy("::")) {
        if (!std::ranges::contains(axes, peekName()))
          fail("an axis");
        result.axis = name();
        expect("::");
      }
      nodeTest(result);
    }
    while (peek() == '[')
      result.predicates.push_back(predicate());
    return result;
  }

  void nodeTest(PathStep &step) {
    if (nameIsFollowedBy("(") && std::ranges::contains(nodeTypes, peekName())) {
      step.nodeType = name();
      expect("(");
      if (step.nodeType == "processing-instruction" && (peek() == '"' || peek() == '\''))
        step.name = quoted();
      expect(")");
    } else if (!accept("*")) {
      step.name = name();
      if (at(0) == ':') {
        take(1);
        step.prefix = std::move(step.name);
        step.name = accept("*") ? "" : name();
      }
    }
  }

  Expr predicate() {
    expect("[");
    Expr test = operation(0);
    expect("]");
    return test;
  }

  std::string quoted() {
    const size_t close = rest_.find(take(1));
    if (close == rest_.npos)
      fail("a text with a closing quote");
    return take(close + 1).substr(0, close);
  }

  std::optional<Expr> primary() {
    if (peek() == '"' || peek() == '\'')
      return Expr{Expr::Literal, String, quoted()};
    if (isDigit(at(0)) || (at(0) == '.' && isDigit(at(1)))) {
      size_t size = 0;
      for (bool hasPoint = false; isDigit(at(size)) || (at(size) == '.' && !hasPoint); ++size)
        hasPoint |= at(size) == '.';
      return Expr{Expr::Literal, Number, take(size)};
    }
    if (accept("$")) {
      if (!std::ranges::contains(variables_, peekName()))
        throw rt::Error("the XPath variable ", rt::quote(peekName()), " has no value");
      return Expr{Expr::Variable, String, name()};
    }
    if (accept("(")) {
      Expr inner = operation(0);
      expect(")");
      return inner;
    }
    if (nameIsFollowedBy("(") && !std::ranges::contains(nodeTypes, peekName()))
      return call();
    return std::nullopt;
  }

  static const Signature &signatureOf(const std::string &function) {
    if (function == "document" || function == "evaluate")
      throw rt::Error("the function ", function, "() is not supported");
    std::vector<std::string> names;
    for (const Signature &signature : signatures)
      if (names.emplace_back(signature.name) == function)
        return signature;
    throw rt::Error("there is no function ", rt::quote(function), ir::suggestion(function, names));
  }

  Expr call() {
    const std::string function = name();
    const Signature &signature = signatureOf(function);
    Expr result{Expr::Call, signature.result, function};
    expect("(");
    for (bool more = peek() != ')'; more; more = accept(","))
      result.operands.push_back(operation(0));
    expect(")");
    const size_t count = result.operands.size();
    if (function.ends_with("-case") && count == 2)
      throw rt::Error(function, "() with a locale is not supported");
    if (count < signature.required || (count > signature.parameters.size() && !signature.parameters.ends_with('+')))
      throw rt::Error(function, "() cannot take ", count, count == 1 ? " argument" : " arguments");
    for (size_t i = 0; i < count; ++i) {
      Expr &operand = result.operands[i];
      if (const char kind = signature.parameters[std::min(i, signature.parameters.size() - 1)]; kind != 'x')
        operand = kind == 'e'   ? requireNodes(std::move(operand), function + "()")
                  : kind == 'n' ? asNumber(std::move(operand))
                                : asString(std::move(operand));
    }
    return result;
  }

  std::string_view rest_;
  const std::vector<std::string> &variables_;
  int nodes_ = 0;
};

} // namespace

Expr parse(std::string_view text, const std::vector<std::string> &variables) { return Parser(text, variables).whole(); }

} // namespace ktrc::frontend::xpath
