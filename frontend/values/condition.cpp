#include "frontend/values/condition.h"

#include "frontend/lowering.h"
#include "frontend/values/compare.h"
#include "frontend/values/convert.h"
#include "runtime/functions/compare.h"

namespace ktrc::frontend {

static const Format fixedDateFormat{.mask = "yyyy/MM/dd HH:mm:ss.SSS"};

/// A constant is saved in one fixed spelling. Its mask only says how it would be shown.
static Column readConstant(Step &step, Xml value) {
  Column constant{"constant",
                  readType(step, value["type"]).value_or(Type::String),
                  {.mask = value["mask"].text(),
                   .length = static_cast<int>(value["length"].integer(-1)),
                   .precision = static_cast<int>(value["precision"].integer(-1))}};
  const std::string &text = value["text"].text();
  Format saved = constant.type == Type::Date ? fixedDateFormat : Format{.decimal = "."};
  saved.trim = Trim::Both;
  constant.stored = value["isnull"].flag() || text.empty() ? ir::null(constant.type)
                    : constant.type == Type::String
                        ? ir::string(text)
                        : step.once("constant", parse(step, ir::string(text), constant.type, saved));
  return constant;
}

static ExprPtr testText(const Step &step, const std::string &function, const Column &left, const Column &right) {
  const ExprPtr text = compatibleText(step, left);
  const ExprPtr other = function == "in list" ? valueAs(step, right, Type::String) : compatibleText(step, right);
  const bool isFixed = other->kind == ir::Expr::Constant;
  if (function == "in list")
    return isFixed ? ir::call("in_set", {text, ir::options({{"items", rt::splitList(other->text)}})})
                   : ir::call("in_list", {text, other});
  if (function == "contains" || function == "starts with")
    return ir::call(function == "contains" ? "contains" : "starts_with", {text, other});
  const ExprPtr matches = function == "like"        ? ir::call("like", {text, other})
                          : function == "ends with" ? ir::call("ends_with", {text, other})
                          : isFixed ? ir::call("regex_matches", {text, ir::options({{"pattern", other->text}})})
                                    : ir::call("regex_matches_dynamic", {text, other});
  return ir::logicalAnd(ir::logicalNot(isNullValue(step, left)), matches);
}

static ExprPtr test(Step &step, Xml functionName, Xml leftName, Xml rightName, const std::optional<Column> &constant,
                    const Rows &rows) {
  const std::string function = rt::asciiLower(rt::trimmed(functionName.textOr("=")));
  if (function == "true")
    return ir::boolean(true);
  if (leftName.text().empty())
    return nullptr;
  const Column &left = rows[leftName];
  if (function == "is null" || function == "is not null")
    return function == "is null" ? isNullValue(step, left) : ir::logicalNot(isNullValue(step, left));

  const bool usesConstant = constant && (constant->stored->kind != ir::Expr::Null || rightName.text().empty());
  if (!usesConstant && rightName.text().empty())
    functionName.fail(rt::cat("the condition on ", rt::quote(left.name), " has nothing to compare it with"));
  const Column &right = usesConstant ? *constant : rows[rightName];
  for (std::string_view textFunction : {"regexp", "in list", "contains", "starts with", "ends with", "like"})
    if (function == textFunction)
      return ir::coalesce(testText(step, function, left, right), ir::boolean(false));
  if (function == "=" || function == "<>")
    return function == "=" ? equal(step, left, right) : ir::logicalNot(equal(step, left, right));

  const auto order = [&](std::string_view is) { return ir::call(is, {compare(step, left, right)}); };
  if (function == ">" || function == ">=")
    return function == ">" ? order("is_greater") : ir::logicalNot(order("is_less"));
  if (function == "<" || function == "<=")
    return ir::logicalAnd(ir::logicalNot(isNullValue(step, left)),
                          function == "<" ? order("is_less") : ir::logicalNot(order("is_greater")));
  step.notSupported(functionName, rt::cat("the comparison ", rt::quote(functionName.text())));
}

/// PDI passes over a condition that has no operator.
static ExprPtr combine(Xml name, const ExprPtr &before, const ExprPtr &next) {
  const std::string word = rt::asciiLower(rt::trimmed(name.text()));
  if (word == "xor")
    return ir::logicalNot(ir::call("is_equal", {ir::call("compare_booleans", {before, next})}));
  const ExprPtr operand = word.ends_with(" not") ? ir::logicalNot(next) : next;
  return word.starts_with("or")    ? ir::logicalOr(before, operand)
         : word.starts_with("and") ? ir::logicalAnd(before, operand)
                                   : before;
}

ExprPtr readCondition(Step &step, Xml condition, const Rows &rows) {
  ExprPtr result;
  for (Xml part : condition["conditions"].all("condition")) {
    const ExprPtr next = readCondition(step, part, rows);
    result = result ? combine(part["operator"], result, next) : next;
  }
  if (!result)
    result = test(step, condition["function"], condition["leftvalue"], condition["rightvalue"],
                  condition["value"] ? std::optional(readConstant(step, condition["value"])) : std::nullopt, rows);
  // A condition that was never filled in is false, negated or not.
  return !result ? ir::boolean(false) : condition["negated"].flag() ? ir::logicalNot(result) : result;
}

ExprPtr readKeyConditions(Step &step, Xml parent, const Rows &rows) {
  ExprPtr result = ir::boolean(false);
  for (Xml key : parent.all("key")) {
    const std::string &text = key["value"].text();
    const Column constant{"constant", Type::String, {}, text.empty() ? ir::null(Type::String) : ir::string(text)};
    if (const ExprPtr next = test(step, key["condition"], key["name"], key["field"], constant, rows))
      result = ir::logicalOr(result, next);
  }
  return result;
}

void sendTrueAndFalse(Step &step, const Rows &rows, ExprPtr condition) {
  const std::vector<Rows> branches = step.route(rows, {std::move(condition)});
  const Xml targets[] = {step["send_true_to"], step["send_false_to"]};
  // PDI forgets the name of a step that has been deleted.
  const auto isNamed = [&](Xml target) {
    for (Xml other : step.lowering().transformation.xml().all("step"))
      if (sameName(other["name"].text(), target.text()))
        return true;
    return false;
  };
  if (!isNamed(targets[0]) && !isNamed(targets[1]))
    return step.output(branches[0]);
  for (size_t i = 0; i < 2; ++i)
    if (isNamed(targets[i]))
      step.outputTo(targets[i].text(), targets[i], branches[i]);
}

} // namespace ktrc::frontend
