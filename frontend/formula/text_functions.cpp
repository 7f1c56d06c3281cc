// The text functions of formulas.
#include "frontend/formula/function.h"
#include "frontend/values/convert.h"
#include "frontend/values/locale.h"

namespace ktrc::frontend::formula {
namespace {

Value text(In in) {
  if (in.values.size() == 1)
    return {in.as(String, 0)};
  return {forEachBranch(in.values[0], String, [&](const Value &branch) {
    if (branch.expr->type != Date && !isNumeric(branch.expr->type))
      in.source.notSupported(rt::cat("TEXT with a mask for a ", typeName(branch.expr->type)));
    return convert(in.source.step, branch.expr, {.mask = in.literal(1, "a mask")}, String);
  })};
}

ExprPtr substitute(Args a) {
  if (a.size() == 4)
    return call("formula_substitute", a);
  return ir::ifElse(call("same_text", {a[1], ir::string("")}), a[0], call("string_replace", a));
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

/// The part of a mask for the decimals that the second argument asks for.
std::string decimalsMask(In in, int64_t usual) {
  const ExprPtr count = in.values.size() > 1 ? in.values[1].expr : integer(usual);
  if (count->kind != ir::Expr::Constant || count->type != Integer || count->scalar.integer() > 100)
    in.source.notSupported("a number of decimals that is not a literal from 0 to 100");
  return count->scalar.integer() == 0 ? "" : "." + std::string(count->scalar.integer(), '0');
}

Value fixed(In in) {
  Exprs operands = {in.as(BigNumber, 0), in.values.size() > 2 ? in.as(Boolean, 2) : boolean(false)};
  return {withOperands(operands, [&](Args a) {
    const auto under = [&](const char *whole) {
      return formatNumeric(in.source.step, a[0], {.mask = whole + decimalsMask(in, 3)});
    };
    return ir::ifElse(a[1], under("0"), under("#,##0"));
  })};
}

Value dollars(In in) {
  if (const std::string locale = Locale::ofRun(in.source.step).name(); locale != "en_US" && locale != "en")
    in.source.notSupported(rt::cat("DOLLAR in the locale ", locale));
  const std::string mask = "$#,##0" + decimalsMask(in, 2);
  return {formatNumeric(in.source.step, in.as(BigNumber, 0), {.mask = rt::cat(mask, ";(", mask, ")")})};
}

Value urlEncoded(In in) {
  if (in.values.size() == 1)
    return {call("form_encode", {in.as(String, 0)})};
  const ExprPtr charset = ir::options({{"encoding", in.literal(1, "an encoding")}});
  return {call("form_encode_bytes", {call("encode_text", {in.as(String, 0), charset})})};
}

ExprPtr search(Args a) {
  return call("formula_find", {call("folded_case", {a[0]}), call("folded_case", {a[1]}), orOne(a, 2)});
}

} // namespace

Functions textFunctions() {
  return {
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
      {"SEARCH", strict({String, String, Integer}, search, 1)},
      {"LIKE", direct({String, String}, "formula_like")},
      {"CODE", direct({String}, "formula_code")},
      {"UNICODE", direct({String}, "formula_code")},
      {"UNICHAR", direct({Integer}, "string_of_char")},
      {"CLEAN", direct({String}, "formula_clean")},
      {"ASC", direct({String}, "formula_half_width")},
      {"FIXED", {1, 3, fixed}},
      {"DOLLAR", {1, 2, dollars}},
      {"URLENCODE", {1, 2, urlEncoded}},
  };
}

} // namespace ktrc::frontend::formula
