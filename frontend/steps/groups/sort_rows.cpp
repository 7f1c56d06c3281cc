// Sort rows. Its buffer size, temporary folder and compression change no result: the memory budget replaces them.
#include "frontend/steps/groups/aggregation.h"
#include "frontend/steps/groups/sorting.h"
#include "frontend/values/convert.h"
#include "frontend/values/keys.h"

namespace ktrc::frontend {

static SortFlags readSortFlags(Xml field) {
  SortFlags flags{.descending = !field["ascending"].flag(), .ignoresCase = !field["case_sensitive"].flag(true)};
  if (!field["collator_enabled"].flag())
    return flags;
  constexpr int tertiary = 2, identical = 3;
  const Xml strength = field["collator_strength"];
  const int64_t level = strength.text().empty() ? tertiary : strength.integer(-1);
  if (level < 0 || level > identical)
    strength.fail("the strength of a collator must be 0, 1, 2 or 3");
  flags.collator = level;
  return flags;
}

static void lowerSortRows(Step &step) {
  Rows rows = step.input();
  std::vector<size_t> positions;
  std::vector<Column> presorted;
  for (Xml field : step["fields"].all("field")) {
    positions.push_back(rows.require(field["name"].text(), field["name"]));
    Column &column = rows.columns[positions.back()];
    column.stored = step.compute(rows, column.name, valueOf(step, column));
    column.lazy.reset();
    if (field["presorted"].flag())
      presorted.push_back(column);
    column.sort = readSortFlags(field);
  }
  if (!presorted.empty()) {
    positions.insert(positions.begin(), rows.columns.size());
    step.add(rows, {"batch", Type::Integer},
             ir::call("presorted_batch", {groupingKey(step, presorted), ir::options({})}));
  }
  const auto keyColumns = [&] {
    std::vector<Column> columns;
    columns.reserve(positions.size());
    for (size_t position : positions)
      columns.push_back(rows.columns[position]);
    return columns;
  };
  rows = sorted(step, rows, orderedKey(step, keyColumns()));
  if (step["unique_rows"].flag())
    rows = Aggregation(step, rows, groupingKey(step, keyColumns())).groupRuns({rows.columns});
  if (!presorted.empty())
    rows.columns.pop_back();
  step.output(rows);
}

KTRC_STEP("SortRows", lowerSortRows);

} // namespace ktrc::frontend
