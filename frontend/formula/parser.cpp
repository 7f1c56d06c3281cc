// The grammar of formulas.
#include "frontend/formula/formula.h"
#include "frontend/values/convert.h"
#include "runtime/value/big_number.h"

#include <algorithm>

namespace ktrc::frontend::formula {
namespace {

/// Signs with their precedence. A sign comes before those that it starts with.
constexpr std::pair<std::string_view, int> binaryOperators[] = {
    {"<>", 1}, {"<=", 1}, {">=", 1}, {"<", 1}, {">", 1}, {"=", 1},
    {"&", 2},  {"+", 3},  {"-", 3},  {"*", 4}, {"/", 4}, {"^", 5},
};

class Parser {
public:
  Parser(SourceText &source, const Rows &rows) : source_(source), rows_(rows) {}

  Value expression(int loosest = 1) {
    for (Value left = operand();;) {
      const auto *found = std::ranges::find_if(
          binaryOperators, [&](const auto &entry) { return source_.peek().starts_with(entry.first); });
      if (found == std::end(binaryOperators) || found->second < loosest)
        return left;
      source_.take(found->first.size());
      left = binary(source_, found->first, left, expression(found->second + 1));
    }
  }

private:
  /// A sign binds more tightly than a power does.
  Value operand() {
    source_.countOperand();
    if (source_.accept("-")) {
      const Value value = operand();
      return {.expr = ir::call("negate_big_number", {as(source_, Type::BigNumber, value)}),
              .quick = shortFormOf(value).negated()};
    }
    if (source_.accept("+"))
      return operand();
    const Value value = primary();
    return source_.accept("%") ? binary(source_, "/", value, {ir::integer(100)}) : value;
  }

  Value primary() {
    if (source_.accept("(")) {
      Value value = expression();
      source_.expect(")");
      return value;
    }
    if (source_.accept("\""))
      return {ir::string(quoted())};
    if (source_.accept("["))
      return field();
    if (source_.accept("{"))
      source_.notSupported("an array in a formula");
    return source_.atNumber() ? number() : function();
  }

  /// A quote is written twice.
  std::string quoted() {
    for (std::string text;; text += source_.take(1)) {
      text += source_.take(source_.rest.find('"'));
      source_.expect("\"");
      if (!source_.rest.starts_with('"'))
        return text;
    }
  }

  Value field() {
    const bool isQuoted = source_.rest.starts_with('"') && source_.accept("\"");
    const std::string name = isQuoted ? quoted() : std::string(source_.take(source_.rest.find(']')));
    source_.expect("]");
    const Column &column = rows_.columns[rows_.require(name, source_.where)];
    if (column.type == Type::Binary)
      source_.notSupported("a Binary field in a formula");
    const bool isText = column.type == Type::String || column.type == Type::Timestamp;
    return {isText ? valueAs(source_.step, column, Type::String) : valueOf(source_.step, column), true};
  }

  Value number() {
    const std::string_view digits = source_.takeNumber();
    if (const std::optional<int64_t> whole = rt::readJavaInteger(digits))
      return {ir::integer(*whole)};
    rt::TextBuilder arena;
    const std::optional<rt::BigNumber> decimal = rt::big::parse(arena, digits);
    if (!decimal)
      source_.where.fail(rt::cat(rt::quote(digits), " is not a number"));
    return {ir::constant(Type::BigNumber, *decimal)};
  }

  Value function() {
    std::string name(source_.takeWhile(SourceText::isNamePart));
    if (name.empty())
      source_.failExpecting("a value");
    if (!source_.accept("("))
      source_.where.fail(
          rt::cat(rt::quote(name), " needs brackets if it is a field, or parentheses if it is a function"));
    for (char &c : name)
      c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    Values arguments;
    while (!source_.accept(")")) {
      if (!arguments.empty())
        source_.expect(";");
      if (source_.peek().starts_with(';')) {
        if (!name.starts_with("COUNT"))
          source_.notSupported(rt::cat("an empty argument of ", name));
        arguments.push_back({ir::null(Type::String)});
      } else if (!source_.peek().starts_with(')'))
        arguments.push_back(expression());
    }
    return callFunction(source_, name, arguments);
  }

  SourceText &source_;
  const Rows &rows_;
};

} // namespace

Value parse(SourceText &source, const Rows &rows) {
  Value value = Parser(source, rows).expression();
  source.expectEnd();
  return value;
}

} // namespace ktrc::frontend::formula
