#include "frontend/steps/flow/flow.h"
#include "frontend/steps/flow/validation_rules.h"
#include "frontend/steps/joins/joining.h"

namespace ktrc::frontend {

/// Takes the rows, and looks up the fields whose allowed values come from other steps.
static std::vector<Rule> takeRowsAndRules(Step &step, Rows &rows) {
  const std::vector<Xml> validations = step.xml().all("validator_field");
  std::vector<std::pair<Xml, JoinInput>> lists;
  for (Xml validation : validations)
    if (validation["is_sourcing_values"].flag())
      lists.emplace_back(validation, takeJoinInput(step, validation["sourcing_step"], {validation["sourcing_field"]}));
  rows = step.input();
  if (rows.unknownLayout)
    return {};

  // The outcome of each lookup passes through the next as a column.
  const size_t width = rows.columns.size();
  for (const auto &[validation, list] : lists) {
    const std::vector<ExprPtr> keys = comparableKeys(step, {{"", rows, {rows[validation["name"]]}}, list});
    const ExprPtr listed = lookUp(step, rows, keys[0], list.rows, keys[1]).presence;
    rows.columns.push_back({.name = "listed", .stored = listed});
  }
  const std::vector<ExprPtr> values = rows.storedValues();
  rows.columns.resize(width);

  std::vector<Rule> rules;
  size_t next = width;
  for (Xml validation : validations)
    for (Rule &rule :
         readRules(step, validation, rows, validation["is_sourcing_values"].flag() ? values[next++] : nullptr))
      rules.push_back(std::move(rule));
  return rules;
}

/// Gives the rows that break no rule, as does rejectForAll.
static Rows rejectForFirst(Step &step, Rows rows, const std::vector<Rule> &rules) {
  ExprPtr first = ir::null(Type::Integer);
  for (int64_t index = std::ssize(rules); index-- > 0;)
    first = ir::ifElse(rules[index].isBroken, ir::integer(index), first);
  first = step.compute(rows, "rule", first);
  const auto ofFirst = [&](ExprPtr Rejection::*part) {
    std::vector<ExprPtr> values;
    for (const Rule &rule : rules)
      values.push_back(rule.rejection.*part);
    return choose(first, values);
  };

  std::vector<Rows> branches = step.route(rows, {ir::isNull(first)});
  if (step.hasErrorHop()) {
    step.reject(branches[1], {ofFirst(&Rejection::description), ofFirst(&Rejection::field), ofFirst(&Rejection::code)});
  } else {
    Assignments work;
    work.check(ir::call("fail", {ofFirst(&Rejection::description)}));
    step.apply(branches[1], std::move(work));
  }
  return branches[0];
}

static Rows rejectForAll(Step &step, Rows rows, std::vector<Rule> rules) {
  Assignments work;
  // How many are broken before each rule, and in all.
  std::vector<ExprPtr> counts{ir::integer(0)};
  for (Rule &rule : rules) {
    rule.isBroken = work.define("broken", rule.isBroken);
    counts.push_back(
        work.define("errors", ir::ifElse(rule.isBroken, ir::call("successor", {counts.back()}), counts.back())));
  }
  step.apply(rows, std::move(work));
  const std::vector<Rows> branches = step.route(rows, {isBelow(counts.back(), ir::integer(1))});

  const auto joined = [&](ExprPtr Rejection::*part) {
    std::vector<ExprPtr> pieces;
    for (size_t i = 0; i < rules.size(); ++i) {
      const ExprPtr nothing = ir::string(""), isFirst = isBelow(counts[i], ir::integer(1));
      const ExprPtr separator = ir::ifElse(isFirst, nothing, ir::string(step["concat_separator"].text()));
      pieces.push_back(ir::ifElse(rules[i].isBroken, ir::concat({separator, rules[i].rejection.*part}), nothing));
    }
    return ir::concat(std::move(pieces));
  };
  if (step["concat_errors"].flag())
    step.reject(branches[1],
                {joined(&Rejection::description), joined(&Rejection::field), joined(&Rejection::code), counts.back()});
  else
    for (const Rule &rule : rules)
      step.reject(step.filter(branches[1], rule.isBroken), rule.rejection);
  return branches[0];
}

static void lowerValidator(Step &step) {
  Rows rows;
  std::vector<Rule> rules = takeRowsAndRules(step, rows);
  if (rules.empty())
    rules.push_back({ir::boolean(false), {ir::string(""), ir::string(""), ir::string("")}});
  const bool reportsAll = step["validate_all"].flag() && step.hasErrorHop();
  step.output(reportsAll ? rejectForAll(step, rows, rules) : rejectForFirst(step, rows, rules));
}

KTRC_STEP("Validator", lowerValidator);

} // namespace ktrc::frontend
