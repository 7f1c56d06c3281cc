// Analytic query and Get previous row fields.
#include "frontend/steps/flow/flow.h"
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

namespace {

/// A new column with the value that `subject` has `offset` rows further on.
struct Neighbour {
  std::string name;
  Column subject;
  int64_t offset;
};

} // namespace

static void addNeighbours(Step &step, const Rows &input, const std::vector<Column> &group,
                          const std::vector<Neighbour> &neighbours) {
  std::vector<ExprPtr> arguments{groupingKey(step, group)};
  Settings results = Settings::list();
  for (const Neighbour &neighbour : neighbours) {
    results.push({{"argument", arguments.size()}, {"offset", neighbour.offset}});
    arguments.push_back(neighbour.subject.stored);
  }
  Call call(step, "neighbours", {{"results", results}});
  call.input(input, std::move(arguments)).output();
  Rows rows = call.carry(0, input);
  for (const Neighbour &neighbour : neighbours) {
    Column column = neighbour.subject;
    column.name = neighbour.name;
    column.stored = call.result(column.name, column.stored->type);
    rows.append(std::move(column));
  }
  call.finish();
  step.output(rows);
}

static void lowerAnalyticQuery(Step &step) {
  const Rows input = step.input();
  std::vector<Neighbour> neighbours;
  for (Xml field : step["fields"].all("field"))
    neighbours.push_back({field["aggregate"].text(), input[field["subject"]], readOffset(step, field)});
  addNeighbours(step, input, namedColumns(input, step["group"]), neighbours);
}

static void lowerGetPreviousRowField(Step &step) {
  const Rows input = step.input();
  std::vector<Neighbour> neighbours;
  for (Xml field : step["fields"].all("field"))
    neighbours.push_back({newFieldName(step, field["out_stream_name"]), input[field["in_stream_name"]], -1});
  addNeighbours(step, input, {}, neighbours);
}

KTRC_STEP("AnalyticQuery", lowerAnalyticQuery);
KTRC_STEP("GetPreviousRowField", lowerGetPreviousRowField);

} // namespace ktrc::frontend
