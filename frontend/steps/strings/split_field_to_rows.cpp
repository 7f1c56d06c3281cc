#include "frontend/steps/strings/text_steps.h"
#include "runtime/regex/regex.h"

namespace ktrc::frontend {

static void lowerSplitFieldToRows(Step &step) {
  Rows rows = step.input();
  const size_t index = requireString(rows, step.bind(step["splitfield"].text()), step["splitfield"]);
  const std::string name = step["newfield"].text();
  if (name.empty())
    step["newfield"].fail("the new field has no name");

  const unsigned flags = step["delimiter_is_regex"].flag() ? rt::RegexFlag() : rt::Literal;
  Call split(step, "split_to_rows", patternSettings(step["delimiter"], step["delimiter"].text(), flags));
  split.input(rows, {valueAs(step, rows.columns[index], Type::String)}).output();
  const ExprPtr part = split.result(name, Type::String), partNumber = split.result("part", Type::Integer);
  rows = split.carry(0, rows);
  split.finish();
  rows.append({name, Type::String, {}, part});

  if (step["rownum"].flag()) {
    Column number{step.bind(step["rownum_field"].text()), Type::Integer, defaultFormat(step, Type::Integer)};
    if (number.name.empty())
      step["rownum_field"].fail("the row number field has no name");
    number.format.length = 10;
    number.format.precision = 0;
    const ExprPtr earlier = step["resetrownumber"].flag() ? partNumber : step.number(rows);
    step.add(rows, std::move(number), ir::call("successor", {earlier}));
  }
  step.output(rows);
}

KTRC_STEP("SplitFieldToRows3", lowerSplitFieldToRows);

} // namespace ktrc::frontend
