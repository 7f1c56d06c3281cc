#include "frontend/steps/calculator/calculation.h"
#include "runtime/value/big_number.h"

#include <algorithm>

namespace ktrc::frontend::calculator {
namespace {

using ir::call;
using Line = const Calculation &;
using rt::Rounding;

ExprPtr modeOf(Rounding mode) { return ir::integer(static_cast<int64_t>(mode)); }

/// The operands of a line in one type of number, and PDI's operations on that type.
class Numbers {
public:
  Numbers(Line line, Type type) : line_(line), type_(type) {}

  ExprPtr a() const { return line_.as(type_, line_.a()); }
  ExprPtr b() const { return line_.as(type_, line_.b()); }
  ExprPtr c() const { return line_.as(type_, line_.c()); }
  ExprPtr from(ExprPtr value) const { return convert(line_.step, std::move(value), {}, type_); }
  ExprPtr hundred() const { return from(ir::integer(100)); }
  Type type() const { return type_; }

  ExprPtr apply(std::string_view operation, std::vector<ExprPtr> operands) const {
    return call(rt::cat(operation, type_ == Type::Integer  ? "_integer"
                                   : type_ == Type::Number ? "_number"
                                                           : "_big_number"),
                std::move(operands));
  }
  ExprPtr add(ExprPtr x, ExprPtr y) const { return apply("add", {std::move(x), std::move(y)}); }
  ExprPtr subtract(ExprPtr x, ExprPtr y) const { return apply("subtract", {std::move(x), std::move(y)}); }
  ExprPtr multiply(ExprPtr x, ExprPtr y) const { return tidy(apply("multiply", {std::move(x), std::move(y)})); }
  ExprPtr remainder(ExprPtr x, ExprPtr y) const { return tidy(apply("remainder", {std::move(x), std::move(y)})); }

  ExprPtr divide(ExprPtr x, ExprPtr y) const {
    const auto variable = [&](std::string_view name) {
      return line_.step.bindVariable(rt::cat("KETTLE_BIGDECIMAL_DIVISION_", name)).value_or("");
    };
    const int64_t precision = type_ == Type::BigNumber ? rt::toInteger(variable("PRECISION")).value_or(0) : 0;
    if (precision <= 0)
      return apply("divide", {std::move(x), std::move(y)});
    const std::vector<std::string_view> modes =
        rt::split("UP DOWN CEILING FLOOR HALF_UP HALF_DOWN HALF_EVEN UNNECESSARY", ' ');
    const auto mode = std::ranges::find(modes, variable("ROUNDING_MODE"));
    return call("divide_big_number_to_precision",
                {std::move(x), std::move(y), ir::integer(precision),
                 mode == modes.end() ? modeOf(Rounding::HalfEven) : ir::integer(mode - modes.begin())});
  }

  /// A * B / 100.
  ExprPtr share() const { return divide(multiply(a(), b()), hundred()); }

  ExprPtr round(ExprPtr places, ExprPtr mode) const {
    const std::vector<ExprPtr> operands = {a(), std::move(places), std::move(mode)};
    return type_ == Type::BigNumber ? call("set_scale", operands) : apply("round", operands);
  }

private:
  ExprPtr tidy(const ExprPtr &value) const {
    return type_ == Type::BigNumber ? call("drop_zero_fraction", {value}) : value;
  }

  Line line_;
  Type type_;
};

/// The type of A, but an Integer gives way to a wider type among the first `count` operands.
Type workingType(Line line, int count) {
  Type type = line.a().type;
  if (type != Type::Integer)
    return type;
  for (int i = 1; i < count; ++i)
    if (const Type other = (i == 1 ? line.b() : line.c()).type;
        other == Type::BigNumber || (other == Type::Number && type == Type::Integer))
      type = other;
  return type;
}

/// A function of `count` operands, that fails unless A is a number.
template <class Formula>
auto numeric(int count, Formula formula) {
  return [=](Line line) {
    const Type type = workingType(line, count);
    return isNumeric(type) ? formula(Numbers(line, type), line) : line.refuseTypeOfA();
  };
}

ExprPtr nullIfAnyIs(const std::vector<Column> &operands, const ExprPtr &value) {
  ExprPtr any = ir::boolean(false);
  for (const Column &operand : operands)
    any = ir::logicalOr(ir::isNull(operand.stored), any);
  return ir::ifElse(any, ir::null(value->type), value);
}

/// Joins Strings, and is the "or" of Booleans.
ExprPtr sum(Line line, const std::vector<Column> &operands) {
  const Type type = workingType(line, static_cast<int>(operands.size()));
  if (!isNumeric(type) && type != Type::String && type != Type::Boolean)
    return line.refuseTypeOfA();
  std::vector<ExprPtr> terms;
  for (const Column &operand : operands)
    terms.push_back(line.as(type, operand));
  if (type == Type::String)
    return nullIfAnyIs(operands, ir::concat(terms));
  ExprPtr total = terms[0];
  for (size_t i = 1; i < terms.size(); ++i)
    total = type == Type::Boolean ? ir::logicalOr(total, terms[i]) : Numbers(line, type).add(total, terms[i]);
  // An empty text adds nothing.
  if (operands[1].type == Type::String)
    return nullIfAnyIs(operands, ir::coalesce(total, terms[0]));
  return type == Type::Boolean ? nullIfAnyIs(operands, total) : total;
}

/// What is not a number is subtracted as an Integer: a Date in milliseconds.
ExprPtr difference(Line line) {
  const Numbers n(line, isNumeric(line.a().type) ? workingType(line, 2) : Type::Integer);
  return n.subtract(n.a(), n.b());
}

/// A String times a number is so many copies of it.
ExprPtr product(Line line) {
  for (const auto &[text, count] : {std::pair(line.a(), line.b()), std::pair(line.b(), line.a())})
    if (text.type == Type::String && isNumeric(count.type))
      return call("repeat_text", {line.as(Type::String, text), line.as(Type::Integer, count)});
  return numeric(2, [](const Numbers &n, Line) { return n.multiply(n.a(), n.b()); })(line);
}

/// The operands are converted to the type of the result first, but not to an Integer, which would drop their fractions.
ExprPtr remainder(Line line) {
  Type type = line.resultType;
  if (type == Type::Integer && isNumeric(line.a().type))
    type = workingType(line, 2);
  const Numbers n(line, type);
  return isNumeric(type) ? n.remainder(n.a(), n.b())
                         : failUnlessNull(line.a().stored, type, "the result of REMAINDER must be a number");
}

/// Roots are taken as Numbers.
ExprPtr hypotenuse(const Numbers &result, Line line) {
  const Numbers n(line, Type::Number);
  return result.from(call("square_root", {n.add(n.multiply(n.a(), n.a()), n.multiply(n.b(), n.b()))}));
}

auto roundToWhole(Rounding mode) {
  return numeric(1, [=](const Numbers &n, Line) {
    if (n.type() == Type::Integer)
      return n.a();
    if (n.type() == Type::Number && (mode == Rounding::Ceiling || mode == Rounding::Floor))
      return call(mode == Rounding::Ceiling ? "ceiling_number" : "floor_number", {n.a()});
    return n.round(ir::integer(0), modeOf(mode));
  });
}

ExprPtr roundToPlaces(const Numbers &n, Line line, ExprPtr mode) {
  return n.round(line.as(Type::Integer, line.b()), std::move(mode));
}

ExprPtr defaultMode(Line line) {
  const bool even = rt::equalsIgnoringAsciiCase(line.step.bindVariable("ROUND_2_MODE").value_or(""), "ROUND_HALF_EVEN");
  return modeOf(even ? Rounding::HalfEven : Rounding::HalfCeiling);
}

ExprPtr customMode(Line line, const Column &operand) {
  const ExprPtr number = call("truncate_to_integer", {line.as(Type::Number, operand)});
  return call("rounding_mode", {number});
}

} // namespace

std::vector<Function> arithmeticFunctions() {
  using N = const Numbers &;
  constexpr Type number = Type::Number, integer = Type::Integer;
  return {
      {"ADD", number, [](Line line) { return sum(line, {line.a(), line.b()}); }},
      {"ADD3", number, [](Line line) { return sum(line, {line.a(), line.b(), line.c()}); }},
      {"SUBTRACT", number, difference},
      {"MULTIPLY", number, product},
      {"DIVIDE", number, numeric(2, [](N n, Line) { return n.divide(n.a(), n.b()); })},
      {"REMAINDER", number, remainder},
      {"ABS", integer, numeric(1, [](N n, Line) { return n.apply("abs", {n.a()}); })},
      {"SQUARE", number, numeric(1, [](N n, Line) { return n.multiply(n.a(), n.a()); })},
      {"SQUARE_ROOT", number,
       numeric(1, [](N n, Line line) { return n.from(call("square_root", {line.as(number, line.a())})); })},
      {"PERCENT_1", number, numeric(2, [](N n, Line) { return n.divide(n.multiply(n.hundred(), n.a()), n.b()); })},
      {"PERCENT_2", number, numeric(2, [](N n, Line) { return n.subtract(n.a(), n.share()); })},
      {"PERCENT_3", number, numeric(2, [](N n, Line) { return n.add(n.a(), n.share()); })},
      {"COMBINATION_1", number, numeric(3, [](N n, Line) { return n.add(n.a(), n.multiply(n.b(), n.c())); })},
      {"COMBINATION_2", number, numeric(2, hypotenuse)},
      {"CEIL", integer, roundToWhole(Rounding::Ceiling)},
      {"FLOOR", integer, roundToWhole(Rounding::Floor)},
      {"ROUND_1", integer, roundToWhole(Rounding::HalfCeiling)},
      {"ROUND_STD_1", integer, roundToWhole(Rounding::HalfUp)},
      {"ROUND_2", number, numeric(1, [](N n, Line line) { return roundToPlaces(n, line, defaultMode(line)); })},
      {"ROUND_STD_2", number,
       numeric(1, [](N n, Line line) { return roundToPlaces(n, line, modeOf(Rounding::HalfUp)); })},
      {"ROUND_CUSTOM_1", number,
       numeric(1, [](N n, Line line) { return n.round(ir::integer(0), customMode(line, line.b())); })},
      {"ROUND_CUSTOM_2", number,
       numeric(1, [](N n, Line line) { return roundToPlaces(n, line, customMode(line, line.c())); })},
  };
}

} // namespace ktrc::frontend::calculator
