#include "frontend/row_action.h"

namespace ktrc::frontend {

std::vector<ExprPtr> actOnRows(Step &step, Rows &rows, std::string name, Settings settings,
                               std::vector<ExprPtr> arguments, const std::vector<Type> &types, Rejection rejection) {
  Call call(step, std::move(name), settings.set("rejects", step.hasErrorHop()));
  call.input(rows, std::move(arguments)).output();
  rejection.description = call.result("problem", Type::String);
  std::vector<ExprPtr> results;
  results.reserve(types.size());
  for (const Type type : types)
    results.push_back(call.result("result", type));
  rows = call.carry(0, rows);
  call.finish();
  if (step.hasErrorHop()) {
    const std::vector<Rows> branches = step.route(rows, {ir::isNull(rejection.description)});
    step.reject(branches[1], rejection);
    rows = branches[0];
  }
  return results;
}

} // namespace ktrc::frontend
