// Unique rows, which compares each row with the one before, and Unique rows (HashSet), which compares it with all.
#include "frontend/steps/groups/aggregation.h"
#include "frontend/steps/groups/sorting.h"
#include "frontend/values/keys.h"

namespace ktrc::frontend {

static bool rejectsRepeats(const Step &step) { return step["reject_duplicate_row"].flag() && step.hasErrorHop(); }

static void rejectRepeats(Step &step, const Rows &repeats, std::string_view code) {
  std::vector<std::string> names;
  for (Xml field : step["fields"].all("field"))
    names.push_back(field["name"].text());
  const std::string &description = step["error_description"].text();
  const ExprPtr none = ir::null(Type::String);
  step.reject(repeats, {description.empty() ? none : step.expand(description),
                        names.empty() ? none : ir::string(rt::join(names, ",")), ir::string(code)});
}

static std::vector<Column> comparedColumns(const Step &step, const Rows &rows) {
  const std::vector<Column> named = namedColumns(rows, step["fields"]);
  return named.empty() ? rows.columns : named;
}

static void lowerUnique(Step &step) {
  Rows rows = step.input();
  for (Xml field : step["fields"].all("field"))
    rows.columns[rows.require(field["name"].text(), field["name"])].sort.ignoresCase =
        !field["case_insensitive"].is("N");
  const ExprPtr key = groupingKey(step, comparedColumns(step, rows));
  if (rejectsRepeats(step)) {
    Aggregation soFar(step, rows, key);
    const ExprPtr isRepeat = ir::call("is_repeat", {soFar.count(soFar.everyRow())});
    rejectRepeats(step, step.filter(soFar.windowSoFar(), isRepeat), "UNR001");
  }
  Aggregation run(step, rows, key);
  const ExprPtr count = run.count(run.everyRow());
  rows = run.groupRuns({rows.columns});
  if (step["count_rows"].flag())
    step.add(rows, counterColumn(step, step["count_field"].text()), count);
  step.output(rows);
}

/// Java's `equals` on the values as they are held: "" is not null, 1.5 is not 1.50, and a lazy value is its text.
static ExprPtr exactKey(const Step &step, const std::vector<Column> &columns) {
  std::vector<ExprPtr> pieces;
  for (const Column &column : columns) {
    const ExprPtr &value = column.stored;
    pieces.push_back(value->type == Type::String ? ir::call("identity_of_string", {value, ir::boolean(false)})
                                                 : equalityKey(step, value));
    if (value->type == Type::BigNumber)
      pieces.push_back(ir::call("key_of_scale", {value}));
  }
  return ir::concat(std::move(pieces), Type::Binary);
}

/// For the rows that the hash table could not decide: completes their last column, in any amount of memory.
static Rows findRepeatsBySorting(Step &step, Rows rows) {
  const size_t flag = rows.columns.size() - 1;
  const auto keyOf = [&](Rows flagged) {
    flagged.columns.resize(flag);
    return exactKey(step, comparedColumns(step, flagged));
  };
  const ExprPtr position = step.number(rows);
  rows.columns.push_back({.name = "position", .type = Type::Integer, .stored = position});
  rows = sorted(step, rows, keyOf(rows));
  Aggregation soFar(step, rows, keyOf(rows));
  const ExprPtr isRepeat = ir::call("is_repeat", {soFar.count(soFar.everyRow())});
  rows = soFar.windowSoFar();
  rows.columns[flag].stored = step.compute(rows, "repeated", ir::logicalOr(rows.columns[flag].stored, isRepeat));
  return inFormerOrder(step, rows, flag + 1);
}

static void lowerUniqueByHashSet(Step &step) {
  const Rows input = step.input();
  Call call(step, "find_repeats");
  call.input(input, {exactKey(step, comparedColumns(step, input))});
  const auto flaggedOutput = [&] {
    call.output();
    Rows rows = call.carry(0, input);
    rows.columns.push_back(
        {.name = "repeated", .type = Type::Boolean, .stored = call.result("repeated", Type::Boolean)});
    return rows;
  };
  const Rows decided = flaggedOutput(), undecided = flaggedOutput();
  call.finish();

  Rows rows = step.merge({decided, findRepeatsBySorting(step, undecided)});
  const ExprPtr isRepeat = rows.columns.back().stored;
  rows.columns.pop_back();
  const std::vector<Rows> branches = step.route(rows, {isRepeat});
  if (rejectsRepeats(step))
    rejectRepeats(step, branches.front(), "UNRH001");
  step.output(branches.back());
}

KTRC_STEP("Unique", lowerUnique);
KTRC_STEP("UniqueRowsByHashSet", lowerUniqueByHashSet);

} // namespace ktrc::frontend
