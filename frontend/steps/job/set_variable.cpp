#include "frontend/values/convert.h"
#include "runtime/job/job.h"

namespace ktrc::frontend {

static int reach(Xml scope) {
  return scope.is("PARENT_JOB") || scope.is("Valid in the parent job")     ? 1
         : scope.is("GP_JOB") || scope.is("Valid in the grand-parent job") ? 2
         : scope.is("ROOT_JOB") || scope.is("Valid in the root job")       ? rt::Job::everyJob
                                                                           : rt::Job::wholeProcess;
}

static void lowerSetVariable(Step &step) {
  const Rows rows = step.input();
  Settings variables;
  std::vector<ExprPtr> values;
  for (Xml field : step["fields"].all("field")) {
    if (field["variable_name"].text().empty())
      field["variable_name"].fail("a variable has no name");
    variables.push({{"name", field["variable_name"].text()},
                    {"reach", reach(field["variable_type"])},
                    {"default", field["default_value"].text()}});
    if (rows.unknownLayout)
      continue;
    const Column &column = rows[field["field_name"]];
    values.push_back(step["use_formatting"].flag() ? valueAs(step, column, Type::String)
                                                   : compatibleText(step, column));
  }
  Call(step, "set_variables", {{"variables", variables}}).input(rows, std::move(values)).finish();
  step.output(rows);
}

KTRC_STEP("SetVariable", lowerSetVariable, RunsWithoutRows);

} // namespace ktrc::frontend
