// Execute a process.
#include "frontend/row_action.h"
#include "frontend/values/convert.h"

namespace ktrc::frontend {

static void lowerExecProcess(Step &step) {
  const Xml outputName = step["resultfieldname"];
  if (outputName.text().empty())
    outputName.fail("the result field has no name");
  Rows rows = step.input();
  const bool takesArguments = step["argumentsInFields"].flag();
  std::vector<ExprPtr> words = {valueAs(step, rows[step["processfield"]], Type::String)};
  if (takesArguments)
    for (const Xml argument : step["argumentFields"].all("argumentField"))
      words.push_back(valueAs(step, rows[argument["argumentFieldName"]], Type::String));
  const std::vector<ExprPtr> results =
      actOnRows(step, rows, "exec_process",
                {{"splits", !takesArguments},
                 {"delimiter", step["outputlinedelimiter"].text()},
                 {"checks_status", step["failwhennotsuccess"].flag()}},
                std::move(words), {Type::String, Type::String, Type::Integer},
                {.field = ir::string(outputName.text()), .code = ir::string("ExecProcess001")});
  const auto append = [&](Xml name, const ExprPtr &value, const Format &format) {
    if (std::string bound = step.bind(name.text()); !bound.empty())
      rows.append({std::move(bound), value->type, format, value});
  };
  append(outputName, results[0], {.length = 100});
  append(step["errorfieldname"], results[1], {.length = 100});
  append(step["exitvaluefieldname"], results[2], {.length = 10, .precision = 0});
  step.output(rows);
}

KTRC_STEP("ExecProcess", lowerExecProcess, ChangesWorld);

} // namespace ktrc::frontend
