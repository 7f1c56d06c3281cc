// Univariate statistics and Closure generator, which replace their rows with what they learn from all of them.
#include "frontend/steps/flow/flow.h"
#include "frontend/values/convert.h"
#include "runtime/numbers/decimal.h"

#include <cmath>

namespace ktrc::frontend {
namespace {

/// "95" or "99.9".
std::string percentText(double fraction) {
  const int64_t hundredths = std::llrint(fraction * 100 * 100);
  std::string text = rt::cat(hundredths / 100, ".", hundredths / 10 % 10, hundredths % 10);
  text.erase(text.find_last_not_of('0') + 1);
  return text.substr(0, text.size() - text.ends_with('.'));
}

void lowerUnivariateStats(Step &step) {
  const Rows input = step.input();
  const std::vector<Xml> fields = step.xml().all("univariate_stats");
  std::vector<ExprPtr> values;
  Settings list = Settings::list();
  for (Xml field : fields) {
    const Column &column = input[field["source_field_name"]];
    if (!isNumeric(column.type))
      field["source_field_name"].fail(rt::cat("the field ", rt::quote(column.name), " is not numeric"));
    values.push_back(valueAs(step, column, Type::Number));
    list.push({{"percentile", field["percentile"].text()}, {"interpolates", !field["interpolate"].is("N")}});
  }
  Call call(step, "statistics", {{"fields", list}});
  Rows rows = call.blocks().input(input, std::move(values)).output();
  for (Xml field : fields) {
    const auto add = [&](std::string_view measure, bool isAsked) {
      const std::string name = rt::cat(field["source_field_name"].text(), "(", measure, ")");
      if (const ExprPtr value = call.result(name, Type::Number); isAsked)
        rows.append({name, Type::Number, defaultFormat(step, Type::Number), value});
    };
    for (const char *measure : {"N", "mean", "stdDev", "min", "max", "median"})
      add(measure, !field[measure].is("N"));
    const double fraction = rt::readJavaNumber(field["percentile"].text()).value_or(-1);
    if (fraction > 1)
      field["percentile"].fail("the percentile must be a fraction of at most 1");
    add(fraction >= 0 ? percentText(fraction) + "th percentile" : "percentile", fraction >= 0);
  }
  call.finish();
  step.output(rows);
}

void lowerClosureGenerator(Step &step) {
  const Rows input = step.input();
  Column parent = input[step["parent_id_field"]], child = input[step["child_id_field"]];
  if (parent.type != child.type)
    step["child_id_field"].fail(rt::cat("the parent's id is of type ", typeName(parent.type),
                                        ", but the child's of type ", typeName(child.type)));
  Call call(step, "closure", {{"zero_is_root", step["is_root_zero"].flag()}});
  Rows rows = call.blocks().input(input, {valueOrNull(step, parent), valueOrNull(step, child)}).output();
  for (Column *id : {&parent, &child}) {
    setValue(*id, call.result(id->name, id->type));
    rows.append(*id);
  }
  Format format = defaultFormat(step, Type::Integer);
  format.length = 10;
  rows.append(
      {newFieldName(step, step["distance_field"]), Type::Integer, format, call.result("distance", Type::Integer)});
  call.finish();
  step.output(rows);
}

} // namespace

KTRC_STEP("UnivariateStats", lowerUnivariateStats);
KTRC_STEP("ClosureGenerator", lowerClosureGenerator);

} // namespace ktrc::frontend
