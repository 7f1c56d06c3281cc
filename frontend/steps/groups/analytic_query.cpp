#include "frontend/steps/groups/aggregation.h"
#include "frontend/values/keys.h"

#include <utility>

namespace ktrc::frontend {

static int64_t readOffset(const Step &step, Xml field) {
  const Xml rows = field["valuefield"];
  const std::optional<int64_t> count = rt::toInteger(rows.text());
  if (!count || !std::in_range<int32_t>(*count))
    rows.fail(rt::cat("the number of rows to look ahead or back must be a whole number, not ", rt::quote(rows.text())));
  if (*count < 0)
    step.notSupported(rows, "a negative number of rows");
  return field["type"].is("LAG") ? -*count : *count;
}

static void lowerAnalyticQuery(Step &step) {
  const Rows input = step.input();
  const std::vector<Xml> fields = step["fields"].all("field");
  std::vector<ExprPtr> arguments{groupingKey(step, namedColumns(input, step["group"]))};
  Settings results = Settings::list();
  for (Xml field : fields) {
    results.push({{"argument", arguments.size()}, {"offset", readOffset(step, field)}});
    arguments.push_back(input[field["subject"]].stored);
  }
  Call call(step, "neighbours", {{"results", results}});
  call.input(input, std::move(arguments)).output();
  Rows rows = call.carry(0, input);
  for (Xml field : fields) {
    Column column = input[field["subject"]];
    column.name = field["aggregate"].text();
    column.stored = call.result(column.name, column.stored->type);
    rows.append(std::move(column));
  }
  call.finish();
  step.output(rows);
}

KTRC_STEP("AnalyticQuery", lowerAnalyticQuery);

} // namespace ktrc::frontend
