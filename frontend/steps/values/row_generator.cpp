// Generate rows: one row of constants, a number of times or for ever.
#include "frontend/values/convert.h"
#include "frontend/values/password_fields.h"
#include "runtime/base/variables.h"

namespace ktrc::frontend {

static Rows repeatForEver(Step &step) {
  Call source(step, "tick", {{"interval", step["interval_in_ms"].text()}});
  Rows rows = source.output();
  for (std::string_view tag : {"row_time_field", "last_time_field"}) {
    const Column column{step[tag].text(), Type::Date, {}, source.result(step[tag].text(), Type::Date)};
    if (!column.name.empty())
      rows.append(column);
  }
  source.finish();
  return rows;
}

static Rows repeatToLimit(Step &step) {
  const Xml limit = step["limit"];
  if (!rt::mentionsVariable(limit.text())) {
    if (limit.integer(-1) < 0)
      limit.fail(rt::cat("the limit ", rt::quote(limit.text()), " is not a number of rows"));
    return step.repeat(limit.integer(0));
  }
  Call source(step, "repeat", {{"limit", limit.text()}});
  Rows rows = source.output();
  source.finish();
  return rows;
}

static void lowerRowGenerator(Step &step) {
  Rows rows = step["never_ending"].flag() ? repeatForEver(step) : repeatToLimit(step);
  for (Xml field : step["fields"].all("field")) {
    const std::string &name = field["name"].text(), &text = field["nullif"].text();
    const std::optional<Type> type = readType(step, field["type"]);
    const bool isEmptyString = field["set_empty_string"].flag();
    if (name.empty())
      continue;
    if (!type && text.empty() && !isEmptyString)
      field["type"].fail(rt::cat("the field ", rt::quote(name), " has no type"));
    Column column{name, type.value_or(Type::String), readFormat(field)};
    const ExprPtr value = convert(step, text.empty() ? ir::null(Type::String) : constantText(step, name, text),
                                  column.format, column.type);
    column.stored = isEmptyString ? emptyValue(column.type) : step.once(name, ir::blame(value, name));
    rows.append(std::move(column));
  }
  step.output(rows);
}

KTRC_STEP("RowGenerator", lowerRowGenerator, RunsWithoutRows);

} // namespace ktrc::frontend
