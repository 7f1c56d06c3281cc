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

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isHexDigit(char c) { return isDigit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f'); }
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
    if (source.contains("\u2028") || source.contains("\u2029"))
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
      token.kind = Token::Word, token.text = word();
    else if (at(0) == '"' || at(0) == '\'')
      token.kind = Token::String, token.text = string();
    else
      token.kind = Token::Mark, token.text = mark();
    return token;
  }

  /// Reads on from the first slash of a regular expression. Gives its flags, a slash and its source.
  std::string pattern(std::string source) {
    for (bool inClass = false; inClass || at(0) != '/';) {
      if (!at(0) || at(0) == '\n' || at(0) == '\r')
        decline("an unclosed regular expression");
      inClass = at(0) == '[' || (inClass && at(0) != ']');
      source += take(at(0) == '\\' ? 2 : 1);
    }
    take(1);
    return cat(word(), "/", source);
  }

private:
  Text word() { return take(std::ranges::find_if_not(rest_, isWordByte) - rest_.begin()); }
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
    const bool isHex = at(0) == '0' && (at(1) | 0x20) == 'x';
    const auto [end, error] =
        isHex ? std::from_chars(rest_.begin() + 2, std::find_if_not(rest_.begin() + 2, rest_.end(), isHexDigit), value,
                                std::chars_format::hex)
              : std::from_chars(rest_.begin(), rest_.end(), value);
    const size_t size = end - rest_.begin();
    if (error != std::errc() || isWordByte(at(size)) || (at(0) == '0' && isDigit(at(1))))
      decline("an unusual number");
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
      block.children.push_back(accept("function") ? function(node(Node::Function, name())) : statement());
    return block;
  }

private:
  /// What decides where `break`, `continue` and `return` may stand.
  struct Context {
    int switches = 0, loops = 0;
    bool inFunction = false;
  };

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
    if (sees("function"))
      throw Declined{"a function that is not declared at the top level", token_.line};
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

  /// Adds the items of a list, whose opening bracket has been read.
  template <class Item>
  void list(Node &parent, Item item, Text close = ")") {
    if (accept(close))
      return;
    do
      parent.children.push_back(item());
    while (accept(",") && (close == ")" || !sees(close)));
    expect(close);
  }

  Node function(Node made) {
    expect("(");
    list(made, [&] { return node(Node::Name, name()); });
    const Context outer = std::exchange(context_, {.inFunction = true});
    made.children.push_back(block());
    context_ = outer;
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
    if (accept("try"))
      return tryStatement();
    if (sees("function"))
      decline();
    if (accept("while"))
      return loop(breakUnless(parenthesised()), node(Node::Block));
    if (accept("do"))
      return doLoop();
    if (accept("for"))
      return accept("each") ? forEachLoop() : forLoop();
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

  Node breakUnless(Node condition) const {
    return node(Node::If, {}, std::move(condition), node(Node::Block), node(Node::Break));
  }

  /// Reads the body, which comes between these two in each round.
  Node loop(Node before, Node after) {
    ++context_.loops;
    Node body = statement();
    --context_.loops;
    return node(Node::Loop, {}, node(Node::Block, {}, std::move(before), std::move(body)), std::move(after));
  }

  Node doLoop() {
    Node made = loop(node(Node::Block), node(Node::Block));
    expect("while");
    made.children[1] = breakUnless(parenthesised());
    accept(";");
    return made;
  }

  Node forLoop() {
    expect("(");
    Node first = sees(";") ? node(Node::Block) : declarationsOrExpression();
    if (first.kind == Node::Block && first.children.size() == 1 && accept("in")) {
      const std::string key = first.children[0].text;
      return forInLoop(declaration(key, node(Node::String)), expression());
    }
    if (first.kind == Node::Binary && first.text == "in")
      return forInLoop(node(Node::Assign, target(first.children[0]), node(Node::String)), first.children[1]);
    expect(";");
    Node test = sees(";") ? node(Node::Block) : breakUnless(expression());
    expect(";");
    Node step = sees(")") ? node(Node::Block) : expression();
    expect(")");
    return node(Node::Block, {}, std::move(first), loop(std::move(test), std::move(step)));
  }

  Node forInLoop(Node setKey, Node object) {
    expect(")");
    Node start = node(Node::Other, "for-in", std::move(object));
    Node before = node(Node::Block, {}, breakUnless(node(Node::Other)), std::move(setKey));
    return node(Node::Block, {}, std::move(start), loop(std::move(before), node(Node::Block)));
  }

  Node tryStatement() {
    Node made = node(Node::Try, "try", block(), node(Node::Throw), node(Node::Block));
    if (accept("catch")) {
      expect("("), name(), expect(")");
      made.children[1] = block();
    }
    if (accept("finally"))
      made.children[2] = block();
    return made;
  }

  /// Rhino's `for each (item in items)` counts through the items with two variables that no script can name.
  Node forEachLoop() {
    expect("(");
    const bool declares = accept("var");
    const std::string item = name();
    expect("in");
    const Node items = node(Node::Name, cat("items ", ++forEachLoops_));
    const Node index = node(Node::Name, cat("index ", forEachLoops_));
    Node start =
        node(Node::Block, {}, declaration(items.text, expression()), declaration(index.text, node(Node::Number)));
    expect(")");
    const Node exists = node(Node::Binary, "!=", items, node(Node::Name, "null"));
    const Node remains = node(Node::Binary, "<", index, node(Node::Member, std::string(itemCount), items));
    const Node next = node(Node::Element, {}, items, index);
    Node before = node(Node::Block, {}, breakUnless(node(Node::Binary, "&&", exists, remains)),
                       declares ? declaration(item, next) : node(Node::Assign, item, next));
    return node(Node::Block, {}, std::move(start), loop(std::move(before), update("++", index)));
  }

  Node declaration(const std::string &variable, Node value) const {
    return node(Node::Var, variable, node(Node::Assign, variable, std::move(value)));
  }

  Node simpleStatement() {
    if ((context_.switches || context_.loops) && accept("break"))
      return node(Node::Break);
    if (context_.loops && accept("continue"))
      return node(Node::Continue);
    if (context_.inFunction && accept("return"))
      return atStatementEnd() ? node(Node::Return) : node(Node::Return, {}, expression());
    if (accept("throw")) {
      if (atStatementEnd())
        decline();
      return node(Node::Throw, {}, expression());
    }
    return declarationsOrExpression();
  }

  Node declarationsOrExpression() {
    if (!accept("var"))
      return expression();
    Node made = node(Node::Block);
    do {
      const std::string variable = name();
      made.children.push_back(accept("=") ? declaration(variable, assignment()) : node(Node::Var, variable));
    } while (accept(","));
    return made;
  }

  Node switchStatement() {
    Node made = node(Node::Switch, {}, parenthesised());
    expect("{");
    ++context_.switches;
    for (bool hasDefault = false; !accept("}");) {
      Node &clause = made.children.emplace_back(node(Node::Clause));
      if (!hasDefault && accept("default"))
        hasDefault = true;
      else
        expect("case"), clause.children.push_back(expression());
      expect(":");
      clause.children.insert(clause.children.begin(), statementsUntil("case default }"));
    }
    --context_.switches;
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

  static bool isProperty(const Node &place) { return place.kind == Node::Member || place.kind == Node::Element; }
  template <class... Operands>
  Node change(Node place, Operands... operands) const {
    return node(Node::Change, "this change to an object", std::move(place), std::move(operands)...);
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
    if (left.kind == Node::Element && accept("="))
      return node(Node::Store, {}, std::move(left.children[0]), std::move(left.children[1]), assignment());
    if (isProperty(left))
      return advance(), change(std::move(left), assignment());
    const std::string variable = target(left);
    std::string operation = advance().text;
    operation.pop_back();
    return node(Node::Assign, variable,
                operation.empty() ? assignment() : node(Node::Binary, operation, std::move(left), assignment()));
  }

  Node binary(size_t level) {
    static constexpr Text levels[] = {"||",        "&&",  "|",    "^", "&", "== != === !==", "< > <= >= in instanceof",
                                      "<< >> >>>", "+ -", "* / %"};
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
    if (isProperty(place))
      return change(place);
    Node one = node(Node::Number);
    one.number = 1;
    return node(Node::Assign, target(place),
                node(Node::Binary, operation.substr(1), node(Node::Unary, "+", place), one));
  }

  Node unary() {
    const Nesting nesting(*this);
    if (accept("delete")) {
      Node place = unary();
      if (!isProperty(place))
        throw Declined{"'delete'", place.line};
      return change(std::move(place));
    }
    if (accept("void"))
      return node(Node::Binary, ",", unary(), node(Node::Name, "undefined"));
    if (sees("! - + ~ ++ -- typeof")) {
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
        value = node(Node::Member, propertyName(), std::move(value));
      } else if (accept("(")) {
        value = node(Node::Call, {}, std::move(value));
        list(value, [&] { return assignment(); });
      } else if (accept("[")) {
        value = node(Node::Element, {}, std::move(value), expression());
        expect("]");
      } else {
        return value;
      }
    }
  }

  std::string propertyName() { return token_.kind == Token::Word ? advance().text : name(); }

  Node construction() {
    Node type = node(Node::Name, name());
    while (accept("."))
      type = node(Node::Member, propertyName(), std::move(type));
    if (sees("["))
      decline();
    Node made = type.kind == Node::Name ? node(Node::New, type.text) : node(Node::Other, "a Java class", type);
    if (accept("("))
      list(made, [&] { return assignment(); });
    return made;
  }

  Node primary() {
    if (sees("("))
      return parenthesised();
    if (sees("/ /=")) {
      token_.text = lexer_.pattern(token_.text.substr(1));
      return node(Node::Pattern, advance().text);
    }
    if (accept("new"))
      return construction();
    if (accept("function"))
      return function(node(Node::Closure, "a function that is not declared at the top level"));
    if (sees("[ {")) {
      const bool isArray = advance().text == "[";
      Node made = isArray ? node(Node::Array) : node(Node::Other, "an object");
      list(made, [&] { return isArray ? assignment() : (advance(), expect(":"), assignment()); }, isArray ? "]" : "}");
      return made;
    }
    if (token_.kind != Token::Number && token_.kind != Token::String)
      return node(Node::Name, sees("true false null") ? advance().text : name());
    const Token literal = advance();
    return {
        literal.kind == Token::Number ? Node::Number : Node::String, literal.line, literal.text, {}, literal.number};
  }

  Lexer lexer_;
  Token token_;
  int lastLine_ = 1, depth_ = 0, forEachLoops_ = 0;
  Context context_;
};

} // namespace

bool isAmong(Text word, Text words) { return cat(" ", words, " ").find(cat(" ", word, " ")) != Text::npos; }

static void addDeclared(const Node &node, Names &names) {
  if (node.kind == Node::Var)
    names.insert(node.text);
  for (const Node &child : node.children)
    if (child.kind != Node::Function && child.kind != Node::Closure)
      addDeclared(child, names);
}

Names localsOf(const Node &scope) {
  Names names;
  addDeclared(scope, names);
  for (size_t i = 0; scope.kind != Node::Block && i + 1 < scope.children.size(); ++i)
    names.insert(scope.children[i].text);
  return names;
}

Node parse(std::string_view source) { return Parser(source).program(); }

} // namespace ktrc::frontend::script
