#include "frontend/steps/flow/flow.h"

#include "frontend/values/convert.h"

namespace ktrc::frontend {

void finishCarrying(Call &call, Rows &rows, size_t input) {
  rows = call.carry(input, rows);
  call.finish();
}

ExprPtr repeatEach(Step &step, Rows &rows, ExprPtr last) {
  Call call(step, "expand");
  call.input(rows, {std::move(last)}).output();
  ExprPtr index = call.result("index", Type::Integer);
  finishCarrying(call, rows);
  return index;
}

ExprPtr failIfNull(const ExprPtr &value, std::string_view message) {
  return ir::coalesce(value, failUnlessNull(ir::boolean(true), value->type, message));
}

ExprPtr isBelow(ExprPtr a, ExprPtr b) {
  return ir::call("is_less", {ir::call("compare_integers", {std::move(a), std::move(b)})});
}

static ExprPtr bisect(const ExprPtr &index, const std::vector<ExprPtr> &values, int64_t begin, int64_t end) {
  const int64_t middle = (begin + end) / 2;
  return middle == begin ? values[begin]
                         : ir::ifElse(isBelow(index, ir::integer(middle)), bisect(index, values, begin, middle),
                                      bisect(index, values, middle, end));
}

ExprPtr choose(const ExprPtr &index, const std::vector<ExprPtr> &values) {
  return bisect(index, values, 0, std::ssize(values));
}

ExprPtr integerSetting(Step &step, Xml setting, int64_t ifNotANumber) {
  return step.once("setting", ir::coalesce(ir::call("setting_as_integer", {step.expand(setting.text())}),
                                           ir::integer(ifNotANumber)));
}

std::string newFieldName(const Step &step, Xml name) {
  std::string text = step.bind(name.text());
  if (text.empty())
    name.fail("the new field has no name");
  return text;
}

ExprPtr shownValue(const Step &step, const Column &column) {
  return ir::coalesce(valueAs(step, column, Type::String), ir::string("null"));
}

ExprPtr shownInteger(const Step &step, ExprPtr value) {
  return compatibleText(step, {"count", Type::Integer, {}, std::move(value)});
}

ExprPtr shownRow(const Step &step, const Rows &rows) {
  std::vector<ExprPtr> pieces;
  for (const Column &column : rows.columns)
    pieces.insert(pieces.end(), {ir::string(pieces.empty() ? "[" : ", ["), shownValue(step, column), ir::string("]")});
  return ir::concat(std::move(pieces));
}

} // namespace ktrc::frontend
