// The functions of formulas.
#include "frontend/formula/formula.h"
#include "frontend/values/convert.h"
#include "frontend/values/dates.h"

#include <map>
#include <numbers>

namespace ktrc::frontend::formula {
namespace {

using enum Type;
using ir::boolean;
using ir::call;
using ir::integer;

struct Invocation {
  const SourceText &source;
  const Values &values;

  ExprPtr as(Type type, size_t index) const { return formula::as(source, type, values[index]); }
};
using In = const Invocation &;
using Args = const Exprs &;

struct Function {
  size_t fewest, most;
  std::function<Value(In)> lower;
};
constexpr size_t many = SIZE_MAX;

using Body = std::function<ExprPtr(Args)>;

/// A function that evaluates and converts every argument. The last `optional` may be left out. With `repeats`, the
/// last type serves for any further arguments.
Function strict(std::vector<Type> types, Body body, size_t optional = 0, bool repeats = false) {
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

Function datePart(std::string_view function) {
  return strict({Date}, [=](Args a) { return call(function, {wallTime(a[0])}); });
}

ExprPtr orOne(Args a, size_t index) { return index < a.size() ? a[index] : integer(1); }
ExprPtr decimal(int64_t value) { return call("integer_to_big_number", {integer(value)}); }
ExprPtr midnight(ExprPtr date) { return call("remove_time", {std::move(date), timeZone()}); }
ExprPtr dayBefore(ExprPtr date) { return call("add_days", {std::move(date), integer(-1), timeZone()}); }
ExprPtr isOdd(Args a) { return call("integer_to_boolean", {call("long_and", {a[0], integer(1)})}); }

/// Whether one expression can stand for both.
bool areAlike(const Value &a, const Value &b) {
  const Type type = a.expr->type;
  return a.branches.empty() && b.branches.empty() && !a.asNumber && !b.asNumber && type == b.expr->type &&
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

const std::string &maskOf(In in) {
  const Value &mask = in.values[1];
  if (!mask.branches.empty() || mask.expr->kind != ir::Expr::Constant || mask.expr->type != String)
    in.source.notSupported("a mask that is not a literal");
  return mask.expr->text;
}

Value text(In in) {
  if (in.values.size() == 1)
    return {in.as(String, 0)};
  return {forEachBranch(in.values[0], String, [&](const Value &branch) {
    if (branch.expr->type != Date && !isNumeric(branch.expr->type))
      in.source.notSupported(rt::cat("TEXT with a mask for a ", typeName(branch.expr->type)));
    return convert(in.source.step, branch.expr, {.mask = maskOf(in)}, String);
  })};
}

Value parsedDate(In in) {
  if (in.values.size() > 2)
    in.source.notSupported("PARSEDATE with a locale or a time zone");
  return {.expr = parseDate(in.source.step, in.as(String, 0), Date, {.mask = maskOf(in), .lenientDate = true}),
          .hasTime = true};
}

ExprPtr substitute(Args a) {
  if (a.size() == 4)
    return call("formula_substitute", a);
  return ir::ifElse(call("same_text", {a[1], ir::string("")}), a[0], call("string_replace", a));
}

ExprPtr extreme(std::string_view yields, const ExprPtr &a, const ExprPtr &b) {
  return ir::ifElse(call(yields, {call("compare_big_number", {a, b})}), b, a);
}

ExprPtr decimalLogarithm(Args a) {
  const auto logarithm = [](const ExprPtr &value) { return call("decimal_of_double", {call("double_log", {value})}); };
  return call("formula_divide", {logarithm(a[0]), logarithm(ir::number(10))});
}

ExprPtr latin1Character(Args a) {
  const ExprPtr code =
      ir::ifElse(call("is_equal", {call("long_shift_right", {a[0], integer(8)})}), a[0], ir::null(Integer));
  return call("string_of_char", {required(code, "CHAR takes a code from 0 to 255")});
}

Value textOrEmpty(In in) {
  return {forEachBranch(in.values[0], String, [](const Value &branch) {
    return withOperands({branch.expr}, [](Args a) { return a[0]->type == String ? a[0] : ir::string(""); });
  })};
}

std::map<std::string_view, Function> allFunctions() {
  const Function isNotAvailable{1, 1,
                                [](In in) { return Value{ir::attempt(isMissing(in.values[0]), boolean(false))}; }};
  const Function sum =
      folding(BigNumber, [](const ExprPtr &a, const ExprPtr &b) { return call("add_big_number", {a, b}); });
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
      {"ISODD", strict({Integer}, isOdd)},
      {"ISEVEN", strict({Integer}, [](Args a) { return ir::logicalNot(isOdd(a)); })},

      // Numbers.
      {"VALUE", strict({BigNumber}, [](Args a) { return a[0]; })},
      {"ABS", direct({BigNumber}, "abs_big_number")},
      {"INT", direct({BigNumber}, "formula_floor")},
      {"MOD", direct({BigNumber, BigNumber}, "formula_modulo")},
      {"MAX", folding(BigNumber, [](const ExprPtr &a, const ExprPtr &b) { return extreme("is_less", a, b); })},
      {"MIN", folding(BigNumber, [](const ExprPtr &a, const ExprPtr &b) { return extreme("is_greater", a, b); })},
      {"SUM", sum},
      {"AVERAGE",
       {1, many,
        [=](In in) { return Value{call("formula_divide", {sum.lower(in).expr, decimal(std::ssize(in.values))})}; }}},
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

      // Text.
      {"CONCATENATE", strict(
                          {String}, [](Args a) { return ir::concat(a); }, 0, true)},
      {"TEXT", {1, 2, text}},
      {"T", {1, 1, textOrEmpty}},
      {"CHAR", strict({Integer}, latin1Character)},
      {"LEN", direct({String}, "text_length")},
      {"UPPER", direct({String}, "upper_case")},
      {"LOWER", direct({String}, "lower_case")},
      {"PROPER", direct({String}, "formula_proper")},
      {"TRIM", direct({String}, "formula_trim")},
      {"LEFT", strict(
                   {String, Integer}, [](Args a) { return call("formula_mid", {a[0], integer(1), orOne(a, 1)}); }, 1)},
      {"RIGHT", strict(
                    {String, Integer}, [](Args a) { return call("formula_right", {a[0], orOne(a, 1)}); }, 1)},
      {"MID", direct({String, Integer, Integer}, "formula_mid")},
      {"REPLACE", direct({String, Integer, Integer, String}, "formula_replace")},
      {"SUBSTITUTE", strict({String, String, String, Integer}, substitute, 1)},
      {"REPT", direct({String, Integer}, "formula_repeat")},
      {"FIND",
       strict(
           {String, String, Integer}, [](Args a) { return call("formula_find", {a[0], a[1], orOne(a, 2)}); }, 1)},
      {"STRINGCOUNT", direct({String, String}, "formula_count")},
      {"EXACT", direct({String, String}, "same_text")},
      {"CONTAINS", direct({String, String}, "contains")},
      {"BEGINSWITH", direct({String, String}, "starts_with")},
      {"ENDSWITH", direct({String, String}, "ends_with")},

      // Dates.
      {"NOW", {0, 0, [](In) { return Value{.expr = call("now", {}), .hasTime = true}; }}},
      {"TODAY", strict({}, [](Args) { return midnight(call("now", {})); })},
      {"YESTERDAY", strict({}, [](Args) { return midnight(dayBefore(call("now", {}))); })},
      {"DATE", strict({Integer, Integer, Integer},
                      [](Args a) { return call("formula_date", {a[0], a[1], a[2], timeZone()}); })},
      {"DATEVALUE", strict({Date}, [](Args a) { return midnight(a[0]); })},
      {"PARSEDATE", {2, 4, parsedDate}},
      {"MONTHEND", strict({Date},
                          [](Args a) {
                            return midnight(
                                dayBefore(call("start_of_months", {a[0], integer(1), integer(1), timeZone()})));
                          })},
      {"YEAR", datePart("wall_year")},
      {"MONTH", datePart("wall_month")},
      {"DAY", datePart("wall_day_of_month")},
      {"HOUR", datePart("wall_hour")},
      {"MINUTE", datePart("wall_minute")},
      {"SECOND", datePart("wall_second")},
      {"WEEKDAY",
       strict(
           {Date, Integer}, [](Args a) { return call("formula_weekday", {wallTime(a[0]), orOne(a, 1)}); }, 1)},
      {"DATEDIF",
       strict({Date, Date, String},
              [](Args a) { return call("formula_date_difference", {wallTime(a[0]), wallTime(a[1]), a[2]}); })},
      {"DAYS", strict({Date, Date},
                      [](Args a) {
                        return call("formula_date_difference", {wallTime(a[0]), wallTime(a[1]), ir::string("d")});
                      })},
  };
}

} // namespace

Value callFunction(const SourceText &source, const std::string &name, const Values &arguments) {
  static const std::map<std::string_view, Function> functions = allFunctions();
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
