#include "frontend/lowering.h"
#include "frontend/step.h"
#include "frontend/values/keys.h"

namespace ktrc::frontend {

/// Each copy of each source is sorted by itself.
static std::vector<Rows> takeLanes(Step &step) {
  Lowering &lowering = step.lowering();
  const size_t self = *lowering.transformation.find(step.name());
  std::vector<Rows> lanes;
  for (size_t source : lowering.transformation.steps[self].sources) {
    const std::vector<Rows> &sent = lowering.inbox(source, self, step.origin()->copy);
    if (lowering.copies(source) > 1)
      lanes.insert(lanes.end(), sent.begin(), sent.end());
    else
      lanes.push_back(step.merge(sent));
  }
  return lanes;
}

static void lowerSortedMerge(Step &step) {
  std::vector<Rows> lanes = takeLanes(step);
  for (size_t lane = 0; lane < lanes.size(); ++lane)
    lanes[lane].columns.push_back({"lane", Type::Integer, {}, ir::integer(static_cast<int64_t>(lane))});
  Rows rows = step.merge(lanes);
  const ExprPtr lane = rows.columns.back().stored;
  rows.columns.pop_back();

  std::vector<Column> keys;
  for (Xml field : step["fields"].all("field")) {
    Column &key = rows.columns[rows.require(field["name"].text(), field["name"])];
    key.sort.descending = !field["ascending"].flag();
    keys.push_back(key);
  }
  Call call(step, "interleave", {{"lanes", lanes.size()}});
  call.blocks().storedInput(rows, {orderedKey(step, keys), lane}).output();
  rows = call.carry(0, rows);
  call.finish();
  step.output(rows);
}

KTRC_STEP("SortedMerge", lowerSortedMerge);

} // namespace ktrc::frontend
