// Number range: names the ranges in which a number lies.
#include "frontend/values/convert.h"
#include "runtime/numbers/decimal.h"

namespace ktrc::frontend {

static const std::string &readBound(Xml bound) {
  if (!rt::readJavaNumber(bound.text()))
    bound.fail(rt::cat("the bound ", rt::quote(bound.text()), " is not a number"));
  return bound.text();
}

static void lowerNumberRange(Step &step) {
  Rows rows = step.input();
  Settings ranges = Settings::list();
  for (Xml rule : step["rules"].all("rule"))
    ranges.push({{"from", readBound(rule["lower_bound"])},
                 {"below", readBound(rule["upper_bound"])},
                 {"name", rule["value"].text()}});
  const ExprPtr names = ir::call("range_names", {valueAs(step, rows[step["inputField"]], Type::Number),
                                                 ir::options({{"ranges", std::move(ranges)}})});
  step.add(rows, {step["outputField"].text(), Type::String, {.length = 255}},
           ir::coalesce(names, textOrNull(step["fallBackValue"].text())));
  step.output(rows);
}

KTRC_STEP("NumberRange", lowerNumberRange, Stateless);

} // namespace ktrc::frontend
