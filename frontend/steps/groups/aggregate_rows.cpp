// Aggregate rows, the forerunner of Group by: one row for the whole stream.
#include "frontend/steps/groups/aggregation.h"
#include "frontend/values/convert.h"
#include "frontend/values/keys.h"

namespace ktrc::frontend {

static bool givesNumber(Xml type) { return type.is("SUM") || type.is("AVERAGE") || type.is("COUNT"); }

static ExprPtr aggregate(const Step &step, Aggregation &all, Xml type, const Column &subject) {
  const ExprPtr value = valueOf(step, subject),
                present = Aggregation::where(ir::logicalNot(isNullValue(step, subject)));
  if (type.is("COUNT"))
    return convert(step, all.count(present), {}, Type::Number);
  if (givesNumber(type))
    return all.add(type.is("SUM") ? "sum" : "average", Type::Number, {valueAs(step, subject, Type::Number)});
  if (type.is("MIN") || type.is("MAX"))
    return all.extreme(ir::ifElse(present, value, ir::null(value->type)), subject.sort, type.is("MAX"));
  if (type.is("LAST") || type.is("LAST INCLUDING NULL"))
    return all.last(value, type.is("LAST") ? present : all.everyRow());
  if (!type.text().empty() && !type.is("FIRST") && !type.is("FIRST INCLUDING NULL") && !type.text().starts_with("NONE"))
    step.notSupported(type, rt::cat("the aggregate ", rt::quote(type.text())));
  return all.first(value, type.is("FIRST INCLUDING NULL") ? all.everyRow() : present);
}

static void lowerAggregateRows(Step &step) {
  const Rows input = step.input();
  Aggregation all(step, input, equalityKey(step, std::vector<Column>()));
  std::vector<Column> results;
  for (Xml field : step["fields"].all("field")) {
    Column result = input[field["name"]];
    result.stored = aggregate(step, all, field["type"], result);
    result.name = field["rename"].textOr(result.name);
    result.lazy.reset();
    if (givesNumber(field["type"])) {
      result.format.mask = isNumeric(result.type) ? result.format.mask : "";
      result.format.length = result.format.precision = -1;
      result.type = Type::Number;
    }
    results.push_back(std::move(result));
  }
  Rows rows = all.groupRuns({.always = true});
  for (const Column &result : results)
    step.add(rows, result, result.stored);
  step.output(rows);
}

KTRC_STEP("AggregateRows", lowerAggregateRows);

} // namespace ktrc::frontend
