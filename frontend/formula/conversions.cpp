// The implicit conversions of OpenFormula (ODF 1.2, part 2, section 6.3). Where it leaves a choice, or PDI's recorded
// results differ, the comment says so.
#include "frontend/formula/formula.h"
#include "frontend/values/convert.h"
#include "frontend/values/dates.h"

namespace ktrc::frontend::formula {
namespace {

using enum Type;
using ir::call;

/// What becomes of a text that is no number. The standard allows either an error or 0.
enum class OtherText : uint8_t { Fails, IsZero, IsNull };

/// Calls a function of a date's wall time and of whether its time of day counts.
ExprPtr serial(std::string_view function, const Value &date) {
  return call(function, {wallTime(date.expr), ir::boolean(date.isField || date.hasTime)});
}

/// A logical value is 0 or 1, and a date is its serial number.
ExprPtr toNumber(const SourceText &source, const Value &value, OtherText other) {
  if (value.expr->type == Date)
    return serial("formula_serial", value);
  if (value.expr->type != String)
    return convert(source.step, value.expr, {}, BigNumber);
  return withOperands({value.expr}, [&](const Exprs &text) {
    ExprPtr number = call("formula_number_of_text", text);
    if (other == OtherText::IsNull)
      return number;
    return ir::coalesce(number, other == OtherText::Fails ? call("parse_java_big_number", text)
                                                          : call("integer_to_big_number", {ir::integer(0)}));
  });
}

/// A logical value is TRUE or FALSE. Recorded from PDI: numbers and fields are written as Java writes them.
ExprPtr toText(const SourceText &source, const Value &value) {
  const ExprPtr &expr = value.expr;
  if (expr->type == Date && !value.isField)
    source.notSupported("a computed date as text, other than by TEXT with a mask,");
  if (expr->type == Date)
    return javaDateText(expr);
  if (expr->type == BigNumber)
    return call("java_text_of_big_number", {expr});
  if (expr->type != Boolean)
    return compatibleText(source.step, {.type = expr->type, .stored = expr});
  return withOperands({expr}, [&](const Exprs &flag) {
    return ir::ifElse(flag[0], ir::string(value.isField ? "true" : "TRUE"),
                      ir::string(value.isField ? "false" : "FALSE"));
  });
}

/// Any number but 0 is true. Text is left open; the two words are read in any case, and all else is an error.
ExprPtr toLogical(const SourceText &source, const Value &value) {
  if (value.expr->type != String)
    return call("big_number_to_boolean", {toNumber(source, value, OtherText::Fails)});
  return withOperands({value.expr}, [](const Exprs &text) {
    const auto is = [&](std::string_view word) {
      return call("is_equal", {call("compare_ignoring_case", {text[0], ir::string(word)})});
    };
    const ExprPtr message = ir::concat({ir::string("the text '"), text[0], ir::string("' is neither TRUE nor FALSE")});
    return ir::logicalOr(is("TRUE"), ir::ifElse(is("FALSE"), ir::boolean(false), call("fail", {message})));
  });
}

/// A date or a time is a number, or a text that VALUE reads.
ExprPtr toDate(const SourceText &source, const Value &value) {
  const ExprPtr general = call("formula_date_of_serial", {toNumber(source, value, OtherText::Fails), timeZone()});
  const ShortForm form = shortFormOf(value);
  return withFastPath(source.step,
                      form.isExact() ? call("formula_date_of_whole_serial", {form.to(Number), timeZone()}) : nullptr,
                      general);
}

ExprPtr toType(const SourceText &source, const Value &value, Type type) {
  if (value.expr->type == type)
    return value.expr;
  switch (type) {
  case String:
    return toText(source, value);
  case Boolean:
    return toLogical(source, value);
  case Date:
    return toDate(source, value);
  default:
    return withFastPath(source.step, shortFormOf(value).to(type),
                        convert(source.step, toNumber(source, value, OtherText::Fails), {}, type));
  }
}

} // namespace

ExprPtr as(const SourceText &source, Type type, const Value &value) {
  return forEachBranch(value, type, [&](const Value &branch) { return toType(source, branch, type); });
}

ExprPtr asOperand(const SourceText &source, const Value &value) {
  return forEachBranch(value, BigNumber,
                       [&](const Value &branch) { return toNumber(source, branch, OtherText::IsZero); });
}

ExprPtr numberOrNull(const SourceText &source, const Value &value) {
  return forEachBranch(value, BigNumber,
                       [&](const Value &branch) { return toNumber(source, branch, OtherText::IsNull); });
}

ShortForm shortFormOf(const Value &value) {
  if (!value.branches.empty())
    return {forEachBranch(value, Integer, [](const Value &branch) {
      const ShortForm form = shortFormOf(branch);
      return form.isExact() ? form.dividend : ir::null(Integer);
    })};
  if (value.quick)
    return value.quick;
  if (value.expr->type == Date)
    return ShortForm::of(serial("formula_whole_serial", value));
  // A root or a logarithm is seldom short, and would be computed twice.
  const bool isLong = value.expr->type == BigNumber && value.expr->canFail && !value.isField;
  return isNumeric(value.expr->type) && !isLong ? ShortForm::of(value.expr) : ShortForm();
}

ExprPtr result(const SourceText &source, const Value &value, Type type) {
  return forEachBranch(value, type, [&](const Value &branch) {
    const Type own = branch.expr->type;
    if (own == type && type != BigNumber)
      return branch.expr;
    if (own == Boolean)
      return failUnlessNull(branch.expr, type,
                            rt::cat("the formula gives a Boolean, but the field is declared as ", typeName(type)));
    if (!isNumeric(own))
      return convert(source.step, branch.expr, defaultFormat(source.step, own), type);
    const ExprPtr rounded = call("formula_result", {toNumber(source, branch, OtherText::Fails)});
    return withFastPath(source.step, shortFormOf(branch).to(type),
                        convert(source.step, rounded, defaultFormat(source.step, BigNumber), type));
  });
}

} // namespace ktrc::frontend::formula
