#include "ir/parser.h"

#include "ir/diagnostics.h"
#include "ir/printer.h"
#include "runtime/base/text_cursor.h"

#include <algorithm>
#include <charconv>
#include <map>

namespace ktrc::ir {
namespace {

using rt::Error;

class Parser {
public:
  Parser(const std::string &path, std::string_view text, rt::TextCursor &in, int outerModules)
      : path_(path), text_(text), in_(in), outerModules_(outerModules) {}

  Module parse() {
    try {
      parseModule();
      return std::move(module_);
    } catch (const Error &error) {
      throw CompileError{{Diagnostic::Error, position(), error.what(), rt::CannotLoad}};
    }
  }

private:
  Position position() const {
    const std::string_view before = text_.substr(0, in_.offset());
    return {path_, static_cast<int>(std::ranges::count(before, '\n')) + 1,
            static_cast<int>(before.size() - (before.rfind('\n') + 1)) + 1};
  }

  /// A name as written, and without the `#N` that tells it from its namesakes.
  struct Name {
    std::string key, plain;
  };

  Name name(std::string_view sigil) {
    in_.expect(sigil);
    const std::string plain = in_.peek() == '"' ? in_.quoted() : std::string(in_.word());
    return {rt::cat(sigil, plain, in_.accept("#") ? rt::cat("#", in_.integer()) : ""), plain};
  }

  template <class T>
  T use(const std::map<std::string, T> &known, std::string_view sigil) {
    const std::string key = name(sigil).key;
    if (const auto found = known.find(key); found != known.end())
      return found->second;
    throw Error(key, " is not defined");
  }

  template <class T>
  static T define(std::map<std::string, T> &known, const Name &name, T thing) {
    if (!known.emplace(name.key, thing).second)
      throw Error(name.key, " is defined twice");
    return thing;
  }

  size_t count() {
    if (const int64_t number = in_.integer(); number >= 0 && number <= INT32_MAX)
      return number;
    throw Error("expected a count");
  }

  std::optional<Type> acceptType() {
    for (size_t type = 0; type < std::size(rt::typeNames); ++type)
      if (in_.accept(rt::typeNames[type]))
        return static_cast<Type>(type);
    return std::nullopt;
  }

  Type type() {
    if (const std::optional<Type> found = acceptType())
      return *found;
    throw Error("expected a type");
  }

  template <class Item>
  void bracketed(Item item) {
    in_.expect("(");
    in_.until(")", item);
  }

  template <class Parse>
  auto enclosed(Parse parse) {
    in_.expect("(");
    auto result = parse();
    in_.expect(")");
    return result;
  }

  std::string hexBytes() {
    const std::string digits = in_.quoted();
    std::string bytes;
    for (const char *at = digits.data(); at < digits.data() + digits.size(); at += 2)
      if (unsigned char byte = 0; std::from_chars(at, at + 2, byte, 16).ptr == at + 2)
        bytes += static_cast<char>(byte);
      else
        throw Error("expected pairs of hexadecimal digits");
    return bytes;
  }

  ExprPtr typedLiteral(Type type) {
    if (type == Type::Number) {
      const std::string_view digits = in_.word();
      if (double value = 0; std::from_chars(digits.begin(), digits.end(), value).ptr == digits.end())
        return number(value);
      throw Error("expected a number");
    }
    if (type == Type::Date)
      return constant(type, in_.integer());
    if (type == Type::Timestamp) {
      const int64_t seconds = in_.integer();
      in_.expect(",");
      return constant(type, rt::Timestamp{seconds, static_cast<int64_t>(count() % 1'000'000'000)});
    }
    constexpr size_t shortestBigNumber = 20;
    if (const std::string bytes = hexBytes();
        type == Type::Binary || (type == Type::BigNumber && bytes.size() >= shortestBigNumber))
      return constant(type, rt::Text(bytes));
    throw Error("this is no ", typeName(type));
  }

  std::vector<ExprPtr> operands() {
    std::vector<ExprPtr> list;
    bracketed([&] { list.push_back(expr()); });
    return list;
  }

  ExprPtr application() {
    const std::string_view word = in_.word();
    if (const std::optional<int64_t> value = rt::toInteger(word))
      return integer(*value);
    const std::vector<ExprPtr> list = operands();
    if (word == "concat" || word == "concat_bytes")
      return concat(list, word == "concat" ? Type::String : Type::Binary);
    if (word == "record")
      return record(list);
    if (word == "next" && !loopTypes_.empty())
      return next(loopTypes_.back(), list);
    if (word == "is_null" && list.size() == 1)
      return isNull(list[0]);
    if (word == "try" && list.size() == 2)
      return attempt(list[0], list[1]);
    if (word == "coalesce" && list.size() == 2)
      return coalesce(list[0], list[1]);
    const ExprPtr result = call(word, list);
    return in_.accept("for") ? blame(result, in_.quoted()) : result;
  }

  ExprPtr expr() {
    constexpr int deepest = 2000;
    if (++depth_ > deepest)
      throw Error("the expression is nested too deeply");
    ExprPtr result = bareExpr();
    --depth_;
    return result;
  }

  ExprPtr after(std::string_view keyword) {
    in_.expect(keyword);
    return expr();
  }

  /// `%name = value`. A shared expression prints its bindings each time that it appears.
  Assignment binding() {
    const Name bound = name("%");
    const ExprPtr value = after("=");
    return {fields_.try_emplace(bound.key, newField(bound.plain, value->type)).first->second, value};
  }

  ExprPtr loopExpr() {
    const Type result = type();
    std::vector<FieldPtr> variables;
    std::vector<ExprPtr> initial;
    bracketed([&] {
      const Assignment variable = binding();
      variables.push_back(variable.field);
      initial.push_back(variable.value);
    });
    loopTypes_.push_back(result);
    const ExprPtr body = expr();
    loopTypes_.pop_back();
    if (body->type != result)
      throw Error("the body of the loop must be ", typeName(result), ", not ", typeName(body->type));
    return loop(std::move(variables), std::move(initial), body);
  }

  ExprPtr elementExpr() {
    const ExprPtr whole = expr();
    in_.expect(",");
    const size_t index = count();
    std::vector<Type> layout;
    while (in_.accept(","))
      layout.push_back(type());
    return element(whole, index, std::move(layout));
  }

  ExprPtr bareExpr() {
    switch (in_.peek()) {
    case '"':
      return string(in_.quoted());
    case '%':
      return ref(use(fields_, "%"));
    case '{':
      return options(Settings::parse(in_));
    case '(':
      return enclosed([&] {
        const ExprPtr first = expr();
        return in_.accept("and") ? logicalAnd(first, expr()) : logicalOr(first, after("or"));
      });
    }
    if (in_.accept("if")) {
      const ExprPtr condition = expr(), then = after("then");
      return ifElse(condition, then, after("else"));
    }
    if (in_.accept("let")) {
      const Assignment bound = binding();
      return let(bound.field, bound.value, after("in"));
    }
    if (in_.accept("loop"))
      return loopExpr();
    if (in_.accept("element"))
      return enclosed([&] { return elementExpr(); });
    for (bool value : {true, false})
      if (in_.accept(value ? "true" : "false"))
        return boolean(value);
    if (in_.accept("null"))
      return null(enclosed([&] { return type(); }));
    if (const std::optional<Type> literalType = acceptType())
      return enclosed([&] { return typedLiteral(*literalType); });
    return application();
  }

  Assignment assignment() {
    if (in_.accept("check"))
      return {nullptr, expr()};
    const Name target = name("%");
    const ExprPtr value = after("=");
    return {define(fields_, target, newField(target.plain, value->type)), value};
  }

  Input input() {
    Input result{use(streams_, "@")};
    result.stores = in_.accept("stored");
    result.renders = in_.accept("rendered");
    if (in_.peek() == '(')
      result.arguments = operands();
    return result;
  }

  Result result() {
    const std::optional<Name> field = in_.accept("_") ? std::nullopt : std::optional(name("%"));
    in_.expect(":");
    const Type fieldType = type();
    return {fieldType, field ? define(fields_, *field, newField(field->plain, fieldType)) : nullptr};
  }

  Output output() {
    const Name stream = name("@");
    Output made{define(streams_, stream, newStream(stream.plain))};
    made.cells = in_.accept("cells") ? count() : 0;
    if (in_.peek() == '(')
      bracketed([&] { made.results.push_back(result()); });
    while (in_.accept("carry")) {
      Carry &carry = made.carries.emplace_back(in_.peek() == '(' ? 0 : count());
      bracketed([&] { carry.fields.push_back(assignment()); });
    }
    return made;
  }

  void stepHeading() {
    Origin origin{.step = in_.quoted(), .file = path_, .line = position().line, .scope = module_.scopes.front()};
    while (in_.accept("via"))
      origin.callers.push_back(in_.quoted());
    if (in_.accept("copy")) {
      origin.copy = static_cast<int>(count());
      in_.expect("of");
      origin.copies = static_cast<int>(count());
    }
    if (in_.accept("with"))
      origin.scope = use(scopes_, "$");
    if (in_.accept("at")) {
      origin.file = in_.quoted();
      in_.expect(":");
      origin.line = static_cast<int>(count());
    }
    origin_ = std::make_shared<Origin>(std::move(origin));
  }

  Op heading() {
    if (in_.accept("source") || in_.accept("sink") || in_.accept("call")) {
      Op op{.kind = Op::Call, .origin = origin_, .blocks = in_.accept("blocking")};
      op.name = in_.word();
      op.settings = in_.peek() == '{' ? Settings::parse(in_) : Settings();
      return op;
    }
    for (size_t kind = 0; kind < std::size(opKeywords); ++kind)
      if (in_.accept(opKeywords[kind]))
        return {.kind = static_cast<Op::Kind>(kind), .origin = origin_, .port = kind >= Op::Enter ? count() : 0};
    throw Error("expected an operator");
  }

  Op op() {
    Op made = heading();
    while (in_.accept("from"))
      made.inputs.push_back(input());
    while (in_.peek() == '%' || rt::TextCursor(in_).accept("check"))
      made.assignments.push_back(assignment());
    while (true) {
      const bool guarded = in_.accept("when") && (made.conditions.push_back(expr()), true);
      if (guarded || in_.accept("otherwise") || in_.accept("on_error"))
        in_.expect("to");
      else if (!in_.accept("to"))
        break;
      made.outputs.push_back(output());
    }
    if (made.kind == Op::Invoke) {
      constexpr int deepest = 100;
      if (++invokes_ > deepest)
        throw Error("mappings are nested too deeply");
      in_.expect("begin");
      while (!in_.accept("end"))
        statement(made.body);
      --invokes_;
    }
    return made;
  }

  void statement(std::vector<Op> &ops) {
    if (in_.accept("step"))
      stepHeading();
    else if (!origin_)
      throw Error("expected 'step'");
    else if (in_.accept("once"))
      module_.globals.push_back({origin_, assignment()});
    else
      ops.push_back(op());
  }

  static std::optional<Module::Kind> acceptModuleKind(rt::TextCursor &in) {
    for (size_t kind = 0; kind < std::size(moduleKeywords); ++kind)
      if (in.accept(moduleKeywords[kind]))
        return static_cast<Module::Kind>(kind);
    return std::nullopt;
  }

  void parseModule() {
    const std::optional<Module::Kind> kind = acceptModuleKind(in_);
    if (!kind)
      throw Error("expected 'transformation' or 'job'");
    module_.kind = *kind;
    module_.name = in_.quoted();
    if (in_.peek() == '{')
      module_.link = Settings::parse(in_);
    if (in_.accept("bound"))
      module_.bound = Settings::parse(in_);
    while (in_.accept("variables")) {
      const Name scope = name("$");
      const ScopePtr parent = in_.accept("in") ? use(scopes_, "$") : nullptr;
      module_.scopes.push_back(
          define<ScopePtr>(scopes_, scope, std::make_shared<Scope>(scope.plain, parent, Settings::parse(in_))));
    }
    if (module_.scopes.empty())
      module_.scopes.push_back(std::make_shared<Scope>(module_.name));
    while (outerModules_ > 0 ? !in_.accept("end") : !in_.atEnd()) {
      // The outermost module may hold a job, which holds entries.
      if (rt::TextCursor ahead = in_; outerModules_ < 2 && acceptModuleKind(ahead))
        module_.parts.push_back(Parser(path_, text_, in_, outerModules_ + 1).parse());
      else
        statement(module_.ops);
    }
  }

  const std::string &path_;
  std::string_view text_;
  rt::TextCursor &in_;
  const int outerModules_;
  Module module_;
  OriginPtr origin_;
  std::map<std::string, FieldPtr> fields_;
  std::map<std::string, StreamPtr> streams_;
  std::map<std::string, ScopePtr> scopes_;
  std::vector<Type> loopTypes_;
  int depth_ = 0, invokes_ = 0;
};

} // namespace

Module parse(const std::string &path, std::string_view text) {
  rt::TextCursor in(text);
  return Parser(path, text, in, 0).parse();
}

} // namespace ktrc::ir
