// The grammar of Java's expressions.
#include "frontend/java/advice.h"
#include "frontend/java/java.h"
#include "frontend/values/convert.h"
#include "runtime/numbers/decimal.h"
#include "runtime/text/unicode.h"

#include <algorithm>
#include <charconv>

namespace ktrc::frontend::java {
namespace {

using enum Kind;

/// Signs with their precedence. A sign comes before those that it starts with.
constexpr std::pair<std::string_view, int> binaryOperators[] = {
    {"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4}, {"&", 5}, {"==", 6}, {"!=", 6}, {">>>", 8}, {"<<", 8}, {">>", 8},
    {"<=", 7}, {">=", 7}, {"<", 7}, {">", 7}, {"+", 9}, {"-", 9},  {"*", 10}, {"/", 10},  {"%", 10},
};

/// The simple name of a class in a package that the library covers. Any other name stays whole, and so unknown.
std::string_view simpleName(std::string_view name) {
  for (const std::string_view package : {"java.lang.", "java.math.", "java.util.", "java.text.", "java.net."})
    if (name.starts_with(package))
      name.remove_prefix(package.size());
  return name == "StringBuffer" ? "StringBuilder" : name == "java.sql.Timestamp" ? "Timestamp" : name;
}

class Parser {
public:
  Parser(SourceText &source, const Rows &rows) : source_(source), rows_(rows) {}

  Value whole() {
    Value value = expression();
    source_.expectEnd();
    return value;
  }

private:
  /// Skips comments too.
  std::string_view peek() {
    while (source_.peek().starts_with("//") || source_.rest.starts_with("/*")) {
      const bool isLine = source_.take(2) == "//";
      source_.take(source_.rest.find(isLine ? "\n" : "*/"));
      if (!isLine)
        source_.expect("*/");
    }
    return source_.rest;
  }
  bool accept(std::string_view token) { return peek().starts_with(token) && source_.accept(token); }

  std::string_view identifier() {
    if (peek().empty() || !SourceText::isNamePart(source_.rest[0]))
      source_.failExpecting("a name or a value");
    return source_.takeWhile(SourceText::isNamePart);
  }
  std::string_view dottedName() {
    peek();
    return source_.takeWhile([](char c) { return SourceText::isNamePart(c) || c == '.'; });
  }

  Value expression() {
    Value condition = operation(1);
    if (!accept("?"))
      return condition;
    const Value then = expression();
    source_.expect(":");
    return conditional(source_, condition, then, expression());
  }

  Value operation(int loosest) {
    for (Value left = prefixed();;) {
      const std::string_view rest = peek();
      if (rest.starts_with("instanceof"))
        source_.notSupported("the operator instanceof");
      if (rest.starts_with("++") || rest.starts_with("--") || (rest.starts_with('=') && !rest.starts_with("==")))
        source_.notSupported("an assignment in an expression");
      const auto *found =
          std::ranges::find_if(binaryOperators, [&](const auto &entry) { return rest.starts_with(entry.first); });
      if (found == std::end(binaryOperators) || found->second < loosest)
        return left;
      source_.take(found->first.size());
      left = binary(source_, found->first, left, operation(found->second + 1));
    }
  }

  Value prefixed() {
    source_.countOperand();
    if (peek().starts_with("++") || peek().starts_with("--"))
      source_.notSupported("an assignment in an expression");
    if (peek().substr(0, 1).find_first_of("+-!~") == 0) {
      const char sign = source_.take(1)[0];
      return unary(source_, sign, sign == '-' && source_.atNumber() ? number(true) : prefixed());
    }
    if (const std::optional<Value> type = castType())
      return cast(source_, *type, prefixed());
    Value value = primary();
    while (peek().starts_with('.') || peek().starts_with('['))
      value = source_.take(1) == "." ? member(value) : element(value);
    return value;
  }

  std::optional<Value> castType() {
    const std::string_view start = peek();
    if (accept("(")) {
      const std::string_view name = dottedName();
      std::optional<Value> type = typeNamed(simpleName(name));
      if (!name.empty() && name != "null" && !field(name) && accept(")")) {
        if (type)
          return type;
        // Nothing but a cast puts an operand after a parenthesis.
        if (!peek().empty() && SourceText::isNamePart(peek()[0]) && !peek().starts_with("instanceof"))
          requireClass(source_, simpleName(name));
      }
    }
    source_.rest = start;
    return std::nullopt;
  }

  Value member(const Value &receiver) {
    source_.countOperand();
    const std::string_view name = identifier();
    if (const SourceText place = source_; accept("("))
      return callMethod(place, receiver, name, list(")"));
    if (receiver.kind != Strings || name != "length")
      source_.notSupported(rt::cat("the member ", receiver.typeName(), ".", name));
    return {Int, ir::call("array_length", {as(Strings, receiver)})};
  }

  Value element(const Value &array) {
    const Value index = expression();
    source_.expect("]");
    if (array.kind != Strings || !accepts(Int, index))
      source_.notSupported(rt::cat("indexing ", array.typeName(), " by ", index.typeName()));
    return {String,
            required(ir::call("part_at", {as(Strings, array), as(Int, index)}), "an index is outside its array")};
  }

  Values list(std::string_view end) {
    Values values;
    while (!accept(end)) {
      if (!values.empty() && !accept(","))
        source_.failExpecting(rt::quote(end));
      values.push_back(expression());
    }
    return values;
  }

  Value primary() {
    if (accept("(")) {
      Value value = expression();
      source_.expect(")");
      return value;
    }
    if (source_.atNumber())
      return number(false);
    if (accept("\""))
      return {String, ir::string(quoted('"'))};
    if (accept("'"))
      return character();
    const std::string_view name = identifier();
    if (name == "true" || name == "false")
      return {Boolean, ir::boolean(name == "true")};
    if (name == "null")
      return {Null, ir::null(Type::String)};
    if (name == "new")
      return creation();
    if (name == "import")
      source_.refuse(rt::cat("an import in an expression is not supported", pluginAdvice));
    const Column *column = field(name);
    return column ? variable(*column) : staticMember(name);
  }

  const Column *field(std::string_view name) const {
    const auto found = std::ranges::find(rows_.columns, name, &Column::name);
    return found == rows_.columns.end() ? nullptr : &*found;
  }

  Value variable(const Column &column) const {
    // In the order of Type.
    constexpr Kind kinds[] = {Boolean, Long, Double, BigDecimal, String, Bytes, Date, Timestamp};
    return {kinds[static_cast<size_t>(column.type)], valueOf(source_.step, column), true, column.name};
  }

  /// By Java's convention, the first name with a capital is the class.
  Value staticMember(std::string_view first) {
    std::string owner(first);
    for (std::string_view last = first; (last[0] < 'A' || last[0] > 'Z') && accept(".");)
      owner += rt::cat(".", last = identifier());
    if (owner.starts_with("java.") && !peek().starts_with('.'))
      requireClass(source_, simpleName(owner));
    if (!accept("."))
      source_.where.fail(rt::cat("there is no field ", rt::quote(first), ir::suggestion(first, rows_.names())));
    requireClass(source_, simpleName(owner));
    std::string_view name = identifier();
    if (simpleName(owner) == "Normalizer" && name == "Form" && accept("."))
      owner += ".Form", name = identifier();
    const SourceText place = source_;
    return accept("(") ? callStatic(place, simpleName(owner), name, list(")"))
                       : staticField(place, simpleName(owner), name);
  }

  Value creation() {
    const std::string_view owner = simpleName(dottedName());
    requireClass(source_, owner);
    if (const SourceText place = source_; accept("("))
      return callStatic(place, owner, "new", list(")"));
    if (!accept("[") || !accept("]") || !accept("{"))
      source_.notSupported(rt::cat("this array of ", owner));
    return {.kind = Objects, .expr = ir::string(""), .items = list("}")};
  }

  bool acceptSuffix(std::string_view letters) {
    return source_.rest.substr(0, 1).find_first_of(letters) == 0 && !source_.take(1).empty();
  }

  Value number(bool negated) {
    const bool isHex = accept("0x") || accept("0X");
    const std::string_view digits =
        isHex ? source_.takeWhile([](char c) { return SourceText::isNamePart(c) && (c | 0x20) != 'l'; })
              : source_.takeNumber();
    const bool isFloat = acceptSuffix("fF");
    if (isFloat || acceptSuffix("dD") || (!isHex && digits.find_first_of(".eE") != std::string_view::npos)) {
      const std::optional<double> value = rt::readJavaNumber(digits);
      if (!value)
        source_.where.fail(rt::cat(rt::quote(digits), " is not a number"));
      return {isFloat ? Float : Double, ir::number(isFloat ? static_cast<float>(*value) : *value)};
    }
    const bool isLong = acceptSuffix("lL");
    const int base = isHex ? 16 : digits[0] == '0' ? 8 : 10;
    const uint64_t allBits = isLong ? UINT64_MAX : UINT32_MAX;
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
    if (error != std::errc() || end != digits.end() || value > (base == 10 ? allBits / 2 + negated : allBits))
      source_.where.fail(rt::cat(rt::quote(digits), " is not a valid ", isLong ? "long" : "int"));
    return {isLong ? Long : Int, ir::integer(isLong ? static_cast<int64_t>(value) : static_cast<int32_t>(value))};
  }

  Value character() {
    const std::string text = quoted('\'');
    if (rt::utf16Length(text) != 1)
      source_.where.fail(rt::cat(rt::quote(text), " is not one character; a String needs double quotes"));
    const char *cursor = text.data();
    return {Char, ir::integer(rt::nextCodePoint(cursor))};
  }

  std::string quoted(char mark) {
    std::string text;
    while (!source_.rest.empty()) {
      const char c = source_.take(1)[0];
      if (c == mark)
        return text;
      if (c == '\\')
        rt::appendUtf8(text, escape());
      else
        text += c;
    }
    source_.failExpecting("a closing quote");
  }

  char32_t escapedCode(size_t fewest, size_t most, int base) {
    const std::string_view digits = source_.rest.substr(0, most);
    uint32_t code = 0;
    if (source_.take(std::from_chars(digits.begin(), digits.end(), code, base).ptr - digits.begin()).size() < fewest)
      source_.failExpecting("an escape sequence");
    return code;
  }

  char32_t escape() {
    constexpr std::string_view letters = "btnfr\"'\\", meanings = "\b\t\n\f\r\"'\\";
    if (source_.rest.find_first_of(letters) == 0)
      return meanings[letters.find(source_.take(1))];
    if (!acceptSuffix("u"))
      return escapedCode(1, source_.rest < "4" ? 3 : 2, 8);
    const char32_t unit = escapedCode(4, 4, 16);
    if (!rt::isSurrogate(unit))
      return unit;
    const std::optional<char32_t> pair =
        source_.take(2) == "\\u" ? rt::joinSurrogates(unit, escapedCode(4, 4, 16)) : std::nullopt;
    if (!pair)
      source_.notSupported("half of a surrogate pair");
    return *pair;
  }

  SourceText &source_;
  const Rows &rows_;
};

} // namespace

Value parse(SourceText &source, const Rows &rows) { return Parser(source, rows).whole(); }

} // namespace ktrc::frontend::java
