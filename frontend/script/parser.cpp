#include "frontend/script/syntax.h"
#include "runtime/base/strings.h"
#include "runtime/text/unicode.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace ktrc::frontend::script {
namespace {

using rt::cat;
using Text = std::string_view;

/// These bound the recursion of all that walks the tree.
constexpr int maxTokens = 8000, maxNesting = 200;

bool isAmong(Text word, Text words) { return cat(" ", words, " ").find(cat(" ", word, " ")) != Text::npos; }
bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isWordByte(char c) { return isDigit(c) || c == '_' || c == '$' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); }

bool isReserved(Text word) {
  return isAmong(word, "arguments break case catch class const continue debugger default delete do else enum eval "
                       "export extends false finally for function if import in instanceof new null return super switch "
                       "this throw true try typeof var void while with");
}

struct Token {
  enum Kind : uint8_t { End, Word, Mark, Number, String };
  Kind kind = End;
  std::string text;
  double number = 0;
  int line = 1;
  bool startsLine = false;
};

class Lexer {
public:
  explicit Lexer(Text source) : rest_(source) {
    if (source.find("\u2028") != Text::npos || source.find("\u2029") != Text::npos)
      decline("a Unicode line separator");
  }

  Token next() {
    if (++count_ > maxTokens)
      decline("a very long script");
    const int before = line_;
    skipSpace();
    Token token{.line = line_, .startsLine = line_ != before};
    if (rest_.empty())
      return token;
    if (isDigit(at(0)) || (at(0) == '.' && isDigit(at(1))))
      token.kind = Token::Number, token.number = number();
    else if (isWordByte(at(0)))
      token.kind = Token::Word, token.text = take(std::ranges::find_if_not(rest_, isWordByte) - rest_.begin());
    else if (at(0) == '"' || at(0) == '\'')
      token.kind = Token::String, token.text = string();
    else
      token.kind = Token::Mark, token.text = mark();
    return token;
  }

private:
  [[noreturn]] void decline(std::string construct) const { throw Declined{std::move(construct), line_}; }
  char at(size_t index) const { return index < rest_.size() ? rest_[index] : '\0'; }

  Text take(size_t count) {
    const Text taken = rest_.substr(0, count);
    for (size_t i = 0; i < taken.size(); ++i)
      line_ += at(i) == '\n' || (at(i) == '\r' && at(i + 1) != '\n');
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void skipSpace() {
    for (;;) {
      take(rest_.find_first_not_of(" \t\r\n"));
      if (rest_.starts_with("//"))
        take(rest_.find_first_of("\r\n"));
      else if (!rest_.starts_with("/*"))
        return;
      else if (const size_t end = rest_.find("*/", 2); end != Text::npos)
        take(end + 2);
      else
        decline("an unclosed comment");
    }
  }

  double number() {
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), value);
    const size_t size = end - rest_.begin();
    if (error != std::errc() || isWordByte(at(size)) || (at(0) == '0' && isDigit(at(1))))
      decline("a number that is not plain decimal");
    take(size);
    return value;
  }

  std::string string() {
    rt::TextBuilder value;
    for (const char quote = take(1)[0]; at(0) != quote;) {
      if (!at(0) || at(0) == '\n' || at(0) == '\r')
        decline("an unclosed string");
      if (const char c = take(1)[0]; c == '\\')
        rt::appendCodePoint(value, escape());
      else
        value.append(c);
    }
    take(1);
    return std::string(value.current());
  }

  char32_t escape() {
    const char letter = at(0);
    take(1);
    if (const size_t index = Text("bfnrtv").find(letter); index != Text::npos)
      return "\b\f\n\r\t\v"[index];
    if (letter == 'x' || letter == 'u') {
      const size_t size = letter == 'x' ? 2 : 4;
      const Text digits = take(size);
      uint32_t unit = 0;
      if (std::from_chars(digits.begin(), digits.end(), unit, 16).ptr - digits.begin() == std::ptrdiff_t(size) &&
          !rt::isSurrogate(unit))
        return unit;
    } else if (letter >= ' ' && !isDigit(letter)) {
      return letter;
    }
    decline("an unusual escape in a string");
  }

  Text mark() {
    if (!rt::isAsciiByte(at(0)) || rest_.starts_with("<!--") || rest_.starts_with("-->"))
      decline("an unusual character");
    for (const Text mark : {">>>=", ">>>", "===", "!==", "<<=", ">>=", "==", "!=", "<=", ">=", "&&", "||",
                            "++",   "--",  "<<",  ">>",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^="})
      if (rest_.starts_with(mark))
        return take(mark.size());
    return take(1);
  }

  Text rest_;
  int line_ = 1, count_ = 0;
};

class Parser {
public:
  explicit Parser(Text source) : lexer_(source), token_(lexer_.next()) {}

  Node program() {
    Node block = node(Node::Block);
    while (token_.kind != Token::End)
      block.children.push_back(accept("function") ? function() : statement());
    return block;
  }

private:
  class Nesting {
  public:
    explicit Nesting(Parser &parser) : depth_(parser.depth_) {
      if (++depth_ > maxNesting)
        throw Declined{"very deep nesting", parser.token_.line};
    }
    ~Nesting() { --depth_; }

  private:
    int &depth_;
  };

  [[noreturn]] void decline() const {
    if (sees("for while do"))
      throw Declined{"a loop", token_.line};
    if (sees("/ /="))
      throw Declined{"a regular expression", token_.line};
    throw Declined{token_.kind == Token::End ? "an early end" : cat("'", token_.text, "'"), token_.line};
  }

  template <class... Children>
  Node node(Node::Kind kind, std::string text = {}, Children... children) const {
    Node made{kind, lastLine_, std::move(text)};
    (made.children.push_back(std::move(children)), ...);
    return made;
  }

  Token advance() {
    lastLine_ = token_.line;
    return std::exchange(token_, lexer_.next());
  }
  bool sees(Text any) const {
    return (token_.kind == Token::Word || token_.kind == Token::Mark) && isAmong(token_.text, any);
  }
  bool accept(Text text) { return sees(text) && (advance(), true); }
  void expect(Text text) {
    if (!accept(text))
      decline();
  }
  std::string name() {
    if (token_.kind != Token::Word || isReserved(token_.text))
      decline();
    return advance().text;
  }
  bool atStatementEnd() const { return sees("; }") || token_.startsLine || token_.kind == Token::End; }

  /// Adds the items of a list, whose opening parenthesis has been read.
  template <class Item>
  void list(Node &parent, Item item) {
    if (accept(")"))
      return;
    do
      parent.children.push_back(item());
    while (accept(","));
    expect(")");
  }

  Node function() {
    Node made = node(Node::Function, name());
    expect("(");
    list(made, [&] { return node(Node::Name, name()); });
    inFunction_ = true;
    made.children.push_back(block());
    inFunction_ = false;
    return made;
  }

  Node statementsUntil(Text ends) {
    Node made = node(Node::Block);
    while (!sees(ends))
      made.children.push_back(statement());
    return made;
  }

  Node block() {
    expect("{");
    Node made = statementsUntil("}");
    advance();
    return made;
  }

  Node statement() {
    const Nesting nesting(*this);
    if (sees("{"))
      return block();
    if (accept(";"))
      return node(Node::Block);
    if (accept("switch"))
      return switchStatement();
    if (accept("if")) {
      Node condition = parenthesised(), then = statement();
      return node(Node::If, {}, std::move(condition), std::move(then),
                  accept("else") ? statement() : node(Node::Block));
    }
    Node made = simpleStatement();
    if (!atStatementEnd())
      decline();
    accept(";");
    return made;
  }

  Node simpleStatement() {
    if (switches_ && accept("break"))
      return node(Node::Break);
    if (inFunction_ && accept("return"))
      return atStatementEnd() ? node(Node::Return) : node(Node::Return, {}, expression());
    if (accept("throw")) {
      if (atStatementEnd())
        decline();
      return node(Node::Throw, {}, expression());
    }
    if (!accept("var"))
      return expression();
    Node made = node(Node::Block);
    do {
      Node &variable = made.children.emplace_back(node(Node::Var, name()));
      if (accept("="))
        variable.children.push_back(node(Node::Assign, variable.text, assignment()));
    } while (accept(","));
    return made;
  }

  Node switchStatement() {
    Node made = node(Node::Switch, {}, parenthesised());
    expect("{");
    ++switches_;
    for (bool hasDefault = false; !accept("}");) {
      Node &clause = made.children.emplace_back(node(Node::Clause));
      if (!hasDefault && accept("default"))
        hasDefault = true;
      else
        expect("case"), clause.children.push_back(expression());
      expect(":");
      clause.children.insert(clause.children.begin(), statementsUntil("case default }"));
    }
    --switches_;
    return made;
  }

  Node parenthesised() {
    expect("(");
    Node inner = expression();
    expect(")");
    return inner;
  }

  Node expression() {
    Node left = assignment();
    while (accept(","))
      left = node(Node::Binary, ",", std::move(left), assignment());
    return left;
  }

  std::string target(const Node &place) const {
    if (place.kind != Node::Name || isReserved(place.text))
      throw Declined{"an assignment to something other than a variable", place.line};
    return place.text;
  }

  Node assignment() {
    const Nesting nesting(*this);
    Node left = binary(0);
    if (accept("?")) {
      Node then = assignment();
      expect(":");
      return node(Node::Conditional, {}, std::move(left), std::move(then), assignment());
    }
    if (!sees("= += -= *= /= %= &= |= ^= <<= >>= >>>="))
      return left;
    const std::string variable = target(left);
    std::string operation = advance().text;
    operation.pop_back();
    return node(Node::Assign, variable,
                operation.empty() ? assignment() : node(Node::Binary, operation, std::move(left), assignment()));
  }

  Node binary(size_t level) {
    static constexpr Text levels[] = {
        "||", "&&", "|", "^", "&", "== != === !==", "< > <= >=", "<< >> >>>", "+ -", "* / %"};
    if (level == std::size(levels))
      return unary();
    Node left = binary(level + 1);
    while (sees(levels[level])) {
      std::string operation = advance().text;
      left = node(Node::Binary, std::move(operation), std::move(left), binary(level + 1));
    }
    return left;
  }

  /// `++x` is `x = +x + 1`.
  Node update(const std::string &operation, const Node &place) const {
    Node one = node(Node::Number);
    one.number = 1;
    return node(Node::Assign, target(place),
                node(Node::Binary, operation.substr(1), node(Node::Unary, "+", place), one));
  }

  Node unary() {
    const Nesting nesting(*this);
    if (sees("! - + ~ ++ --")) {
      const std::string operation = advance().text;
      return operation.size() == 2 ? update(operation, unary()) : node(Node::Unary, operation, unary());
    }
    Node operand = access();
    if (sees("++ --") && !token_.startsLine)
      return node(Node::Postfix, {}, node(Node::Unary, "+", operand), update(advance().text, operand));
    return operand;
  }

  Node access() {
    for (Node value = primary();;) {
      if (accept(".")) {
        value = node(Node::Member, name(), std::move(value));
      } else if (accept("(")) {
        value = node(Node::Call, {}, std::move(value));
        list(value, [&] { return assignment(); });
      } else if (sees("[")) {
        decline();
      } else {
        return value;
      }
    }
  }

  Node primary() {
    if (sees("("))
      return parenthesised();
    if (token_.kind != Token::Number && token_.kind != Token::String)
      return node(Node::Name, sees("true false null") ? advance().text : name());
    const Token literal = advance();
    return {
        literal.kind == Token::Number ? Node::Number : Node::String, literal.line, literal.text, {}, literal.number};
  }

  Lexer lexer_;
  Token token_;
  int lastLine_ = 1, depth_ = 0, switches_ = 0;
  bool inFunction_ = false;
};

} // namespace

Node parse(std::string_view source) { return Parser(source).program(); }

} // namespace ktrc::frontend::script
