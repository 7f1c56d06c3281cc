// The logical, information and number functions of formulas, and the call of any function.
#include "frontend/formula/function.h"
#include "frontend/values/convert.h"

#include <numbers>

namespace ktrc::frontend::formula {

const std::string &Invocation::literal(size_t index, std::string_view what) const {
  const Value &value = values[index];
  if (!value.branches.empty() || value.expr->kind != ir::Expr::Constant || value.expr->type != String)
    source.notSupported(rt::cat(what, " that is not a literal"));
  return value.expr->text;
}

Function strict(std::vector<Type> types, Body body, size_t optional, bool repeats) {
  return {types.size() - optional, repeats ? many : types.size(), [types, body = std::move(body)](In in) {
            Exprs arguments;
            for (size_t i = 0; i < in.values.size(); ++i)
              arguments.push_back(in.as(types[std::min(i, types.size() - 1)], i));
            return Value{withOperands(arguments, body)};
          }};
}

Function direct(std::vector<Type> types, std::string_view function) {
  return strict(std::move(types), [=](Args a) { return call(function, a); });
}

namespace {

/// Gives the function's result a short form too.
Function withShortForm(Function function, std::function<ShortForm(In)> quick) {
  function.lower = [lower = std::move(function.lower), quick = std::move(quick)](In in) {
    return Value{.expr = lower(in).expr, .quick = quick(in)};
  };
  return function;
}

/// Combines the short forms of all the arguments from the left.
auto shortFold(std::string_view function) {
  return [=](In in) {
    ShortForm total = shortFormOf(in.values[0]);
    for (size_t i = 1; i < in.values.size(); ++i)
      total = total.combine(function, shortFormOf(in.values[i]));
    return total;
  };
}

/// Combines any number of arguments from the left.
Function folding(Type type, ExprPtr (*combine)(const ExprPtr &, const ExprPtr &)) {
  const auto body = [=](Args a) {
    ExprPtr total = a[0];
    for (size_t i = 1; i < a.size(); ++i)
      total = ir::with(total, [&](const ExprPtr &soFar) { return combine(soFar, a[i]); });
    return total;
  };
  return strict({type}, body, 0, true);
}

/// Computed in doubles. The result is the double's binary value, with every digit.
Function real(std::string_view function, size_t count = 1) {
  return strict(std::vector(count, Number), [=](Args a) { return call("decimal_of_double", {call(function, a)}); });
}

ExprPtr decimal(int64_t value) { return call("integer_to_big_number", {integer(value)}); }
ExprPtr isOdd(Args a) { return call("integer_to_boolean", {call("long_and", {a[0], integer(1)})}); }

/// Whether one expression can stand for both.
bool areAlike(const Value &a, const Value &b) {
  const Type type = a.expr->type;
  return a.branches.empty() && b.branches.empty() && !a.quick && !b.quick && type == b.expr->type &&
         ((type != Boolean && type != Date) || (a.isField == b.isField && a.hasTime == b.hasTime));
}

Value choice(ExprPtr condition, Value then, Value otherwise) {
  if (areAlike(then, otherwise)) {
    then.expr = withOperands({condition}, [&](Args a) { return ir::ifElse(a[0], then.expr, otherwise.expr); });
    return then;
  }
  return {.expr = std::move(condition), .branches = {std::move(then), std::move(otherwise)}};
}

/// AND, where false decides, and OR, where true does. What follows the deciding argument is not evaluated.
Function junction(bool deciding) {
  return {1, many, [=](In in) {
            ExprPtr rest = in.as(Boolean, in.values.size() - 1);
            for (size_t i = in.values.size() - 1; i-- > 0;)
              rest = withOperands({in.as(Boolean, i)}, [&](Args a) {
                return deciding ? ir::logicalOr(a[0], rest) : ir::logicalAnd(a[0], rest);
              });
            return Value{rest};
          }};
}

/// Whether the value has a type that `matches` accepts; null if it is.
ExprPtr hasType(const Value &value, bool (*matches)(Type)) {
  return forEachBranch(value, Boolean, [&](const Value &branch) {
    return withOperands({branch.expr}, [&](Args a) { return boolean(matches(a[0]->type)); });
  });
}
ExprPtr isMissing(const Value &value) {
  return ir::isNull(hasType(value, [](Type) { return true; }));
}
ExprPtr isText(const Value &value) {
  return ir::attempt(ir::coalesce(hasType(value, [](Type type) { return type == String; }), boolean(false)),
                     boolean(false));
}

/// How many of the arguments pass the test. A null from the test counts as false.
Function counting(ExprPtr (*test)(const SourceText &, const Value &)) {
  return {1, many, [=](In in) {
            ExprPtr count = integer(0);
            for (const Value &value : in.values)
              count = call("wrapping_add", {count, ir::ifElse(test(in.source, value), integer(1), integer(0))});
            return Value{count};
          }};
}

ExprPtr readsAsNumber(const SourceText &source, const Value &value) {
  return ir::attempt(ir::logicalNot(ir::isNull(numberOrNull(source, value))), boolean(false));
}

Value numberOrZero(In in) {
  return {forEachBranch(in.values[0], BigNumber, [&](const Value &branch) {
    return withOperands({branch.expr}, [&](Args a) {
      const Value known{.expr = a[0], .isField = branch.isField, .hasTime = branch.hasTime};
      return ir::attempt(asOperand(in.source, known), decimal(0));
    });
  })};
}

ExprPtr raiseError(Args a) { return ir::ifElse(call("fail", {a[0]}), ir::null(String), ir::null(String)); }

/// Rounds away from zero to a whole number with the remainder.
Function toParity(int64_t remainder) {
  return strict({BigNumber}, [=](Args a) { return call("formula_to_parity", {a[0], integer(remainder)}); });
}

/// Of a sample. Only the last division rounds.
ExprPtr variance(Args a) {
  const auto times = [](const ExprPtr &x, const ExprPtr &y) { return call("multiply_big_number", {x, y}); };
  const int64_t count = std::ssize(a);
  ExprPtr sum = decimal(0), squares = decimal(0);
  for (const ExprPtr &value : a) {
    sum = call("add_big_number", {sum, value});
    squares = call("add_big_number", {squares, times(value, value)});
  }
  return call("formula_divide", {call("subtract_big_number", {times(decimal(count), squares), times(sum, sum)}),
                                 decimal(count * (count - 1))});
}

Value ifNotAvailable(In in) {
  Value value = in.values[0];
  if (!areAlike(value, in.values[1]))
    return choice(isMissing(value), in.values[1], value);
  value.expr = ir::coalesce(value.expr, in.values[1].expr);
  return value;
}

Value choose(In in) {
  const ExprPtr index = in.as(Integer, 0);
  const ExprPtr outside = call("fail", {ir::string("CHOOSE has no value at that position")});
  const Value missing{ir::null(String)};
  Value rest = choice(outside, missing, missing);
  for (size_t i = in.values.size() - 1; i > 0; --i)
    rest = choice(binary(in.source, "=", {index}, {integer(static_cast<int64_t>(i))}).expr, in.values[i], rest);
  return rest;
}

Value isAmong(In in) {
  Values tests;
  for (size_t i = 1; i < in.values.size(); ++i)
    tests.push_back(binary(in.source, "=", in.values[0], in.values[i]));
  return callFunction(in.source, "OR", tests);
}

ExprPtr extreme(std::string_view yields, const ExprPtr &a, const ExprPtr &b) {
  return ir::ifElse(call(yields, {call("compare_big_number", {a, b})}), b, a);
}

ExprPtr larger(const ExprPtr &a, const ExprPtr &b) { return extreme("is_less", a, b); }
ExprPtr smaller(const ExprPtr &a, const ExprPtr &b) { return extreme("is_greater", a, b); }

ExprPtr decimalLogarithm(Args a) {
  const auto logarithm = [](const ExprPtr &value) { return call("decimal_of_double", {call("double_log", {value})}); };
  return call("formula_divide", {logarithm(a[0]), logarithm(ir::number(10))});
}

Functions generalFunctions() {
  const Function isNotAvailable{1, 1,
                                [](In in) { return Value{ir::attempt(isMissing(in.values[0]), boolean(false))}; }};
  const Function sum = withShortForm(
      folding(BigNumber, [](const ExprPtr &a, const ExprPtr &b) { return call("add_big_number", {a, b}); }),
      shortFold("short_add"));
  return {
      // Logic.
      {"IF",
       {2, 3,
        [](In in) {
          return choice(in.as(Boolean, 0), in.values[1], in.values.size() > 2 ? in.values[2] : Value{boolean(false)});
        }}},
      {"IFNA", {2, 2, ifNotAvailable}},
      {"CHOOSE", {2, many, choose}},
      {"AND", junction(false)},
      {"OR", junction(true)},
      {"XOR", folding(Boolean, [](const ExprPtr &a, const ExprPtr &b) { return ir::ifElse(a, ir::logicalNot(b), b); })},
      {"NOT", direct({Boolean}, "logical_not")},
      {"TRUE", strict({}, [](Args) { return boolean(true); })},
      {"FALSE", strict({}, [](Args) { return boolean(false); })},
      {"IN", {2, many, isAmong}},
      {"EQUALS", {2, 2, isAmong}},

      // Information.
      {"NA", strict({}, [](Args) { return ir::null(String); })},
      {"NULL", strict({}, [](Args) { return ir::null(String); })},
      {"ISNA", isNotAvailable},
      {"ISBLANK", isNotAvailable},
      {"ISERROR", {1, 1, [](In in) { return Value{ir::attempt(isMissing(in.values[0]), boolean(true))}; }}},
      {"ISERR",
       {1, 1,
        [](In in) {
          return Value{ir::attempt(ir::logicalAnd(isMissing(in.values[0]), boolean(false)), boolean(true))};
        }}},
      {"ISNUMBER", {1, 1, [](In in) { return Value{hasType(in.values[0], isNumeric)}; }}},
      {"ISTEXT", {1, 1, [](In in) { return Value{isText(in.values[0])}; }}},
      {"ISNONTEXT", {1, 1, [](In in) { return Value{ir::logicalNot(isText(in.values[0]))}; }}},
      {"ISLOGICAL",
       {1, 1, [](In in) { return Value{hasType(in.values[0], [](Type type) { return type == Boolean; })}; }}},
      {"ISREF", {1, 1, [](In in) { return Value{boolean(in.values[0].isField)}; }}},
      {"ERROR", strict({String, String}, raiseError, 1)},
      {"COUNT", counting(readsAsNumber)},
      {"COUNTA", counting([](const SourceText &, const Value &value) { return ir::logicalNot(isMissing(value)); })},
      {"COUNTBLANK", counting([](const SourceText &, const Value &value) { return isMissing(value); })},
      {"ISODD", strict({Integer}, isOdd)},
      {"ISEVEN", strict({Integer}, [](Args a) { return ir::logicalNot(isOdd(a)); })},

      // Numbers.
      {"VALUE", strict({BigNumber}, [](Args a) { return a[0]; })},
      {"N", {1, 1, numberOrZero}},
      {"ABS", withShortForm(direct({BigNumber}, "abs_big_number"),
                            [](In in) { return shortFormOf(in.values[0]).absolute(); })},
      {"INT",
       withShortForm(direct({BigNumber}, "formula_floor"), [](In in) { return shortFormOf(in.values[0]).floor(); })},
      {"EVEN", toParity(0)},
      {"ODD", toParity(1)},
      {"MOD", withShortForm(direct({BigNumber, BigNumber}, "formula_modulo"), shortFold("short_modulo"))},
      {"MAX", withShortForm(folding(BigNumber, larger), shortFold("short_max"))},
      {"MIN", withShortForm(folding(BigNumber, smaller), shortFold("short_min"))},
      {"SUM", sum},
      {"AVERAGE",
       {1, many, [=](In in) { return binary(in.source, "/", sum.lower(in), {integer(std::ssize(in.values))}); }}},
      {"VAR", strict({BigNumber, BigNumber}, variance, 0, true)},
      {"PI", strict({}, [](Args) { return call("decimal_of_double", {ir::number(std::numbers::pi)}); })},
      {"POWER", real("double_pow", 2)},
      {"SQRT", real("square_root")},
      {"EXP", real("double_exp")},
      {"LN", real("double_log")},
      {"LOG10", strict({Number}, decimalLogarithm)},
      {"SIN", real("double_sin")},
      {"COS", real("double_cos")},
      {"ASIN", real("double_asin")},
      {"ACOS", real("double_acos")},
      {"ATAN", real("double_atan")},
      {"ATAN2", strict({Number, Number},
                       [](Args a) { return call("decimal_of_double", {call("double_atan2", {a[1], a[0]})}); })},
      {"ACOSH", real("double_acosh")},
  };
}

} // namespace

Value callFunction(const SourceText &source, const std::string &name, const Values &arguments) {
  static const Functions functions = [] {
    Functions all = generalFunctions();
    all.merge(textFunctions());
    all.merge(dateFunctions());
    return all;
  }();
  const auto found = functions.find(name);
  if (found == functions.end())
    source.notSupported(rt::cat("the formula function ", name));
  const Function &function = found->second;
  if (arguments.size() < function.fewest || arguments.size() > function.most)
    source.where.fail(rt::cat(name, " has too ", arguments.size() < function.fewest ? "few" : "many", " arguments"));
  if (name == "SECOND")
    source.step.warn(source.where, "PDI's SECOND is often one short; ktrc's is exact, so the result will differ");
  return function.lower({source, arguments});
}

} // namespace ktrc::frontend::formula
