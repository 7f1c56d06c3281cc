#include "frontend/step.h"
#include "frontend/values/compare.h"
#include "frontend/values/convert.h"

#include <algorithm>
#include <map>

namespace ktrc::frontend {

namespace {

/// The condition under which each step gets a row. A row may go to several.
class Targets {
public:
  void add(Xml name, const ExprPtr &condition) {
    const auto known =
        std::ranges::find_if(targets_, [&](const Target &target) { return sameName(target.name.text(), name.text()); });
    if (known == targets_.end())
      targets_.push_back({name, condition});
    else
      known->condition = ir::logicalOr(known->condition, condition);
  }

  void send(Step &step, const Rows &rows) const {
    for (const auto &[name, condition] : targets_)
      step.outputTo(name.text(), name, step.filter(rows, condition));
  }

private:
  struct Target {
    Xml name;
    ExprPtr condition;
  };
  std::vector<Target> targets_;
};

} // namespace

static void lowerSwitchCase(Step &step) {
  Rows rows = step.input();
  const Column &field = rows[step["fieldname"]];
  const Type type = readType(step, step["case_value_type"]).value_or(Type::String);
  const Format format{step["case_value_format"].text(), step["case_value_decimal"].text(),
                      step["case_value_group"].text()};
  const bool usesContains = step["use_contains"].flag();
  if (usesContains && type != Type::String)
    step["case_value_type"].fail("only String cases can be searched for in a value");

  Assignments work;
  const Column subject{field.name, type, {}, work.define(field.name, valueAs(step, field, type))};
  Targets targets;
  std::map<std::string, ExprPtr> matchesByText;
  ExprPtr anyMatches = ir::boolean(false);
  for (Xml entry : step["cases"].all("case")) {
    const std::string &text = entry["value"].text();
    ExprPtr &matches = matchesByText[text];
    if (!matches) {
      const ExprPtr given = text.empty() ? ir::null(Type::String) : ir::string(text);
      const Column value{field.name, type, {}, step.once("case", parseWithNulls(step, given, type, format))};
      // Of the texts that a value contains, only the first counts.
      matches = work.define(
          "matches",
          usesContains && text.find_first_not_of(' ') != std::string::npos
              ? ir::logicalAnd(ir::logicalNot(anyMatches),
                               ir::coalesce(ir::call("contains", {subject.stored, value.stored}), ir::boolean(false)))
              : equal(step, subject, value));
      anyMatches = work.define("matched", ir::logicalOr(anyMatches, matches));
    }
    targets.add(entry["target_step"], matches);
  }
  const Xml fallback = step["default_target_step"];
  if (std::ranges::any_of(step.targets(), [&](const std::string &name) { return sameName(name, fallback.text()); }))
    targets.add(fallback, ir::logicalNot(anyMatches));
  step.apply(rows, std::move(work));
  targets.send(step, rows);
}

KTRC_STEP("SwitchCase", lowerSwitchCase);

} // namespace ktrc::frontend
