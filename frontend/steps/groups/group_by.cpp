// Group by, which takes runs of equal keys, and Memory group by, which takes keys in any order.
#include "frontend/lowering.h"
#include "frontend/steps/groups/aggregation.h"
#include "frontend/values/convert.h"
#include "frontend/values/keys.h"
#include "runtime/numbers/decimal.h"

#include <algorithm>
#include <array>

namespace ktrc::frontend {
namespace {

bool isCount(Xml type) { return type.is("COUNT_ALL") || type.is("COUNT_ANY") || type.is("COUNT_DISTINCT"); }
bool isCumulative(Xml type) { return type.is("CUM_SUM") || type.is("CUM_AVG"); }
bool isSumOrAverage(Xml type) { return type.is("SUM") || type.is("AVERAGE"); }
bool isJoin(Xml type) { return type.is("CONCAT_COMMA") || type.is("CONCAT_STRING"); }
/// Whether the result is one of the subject's values.
bool isChoice(Xml type) {
  return std::ranges::any_of(std::array{"MIN", "MAX", "FIRST", "LAST", "FIRST_INCL_NULL", "LAST_INCL_NULL"},
                             [&](const char *name) { return type.is(name); });
}

bool isKnownToBeEmpty(const std::vector<ir::Op> &ops, const ir::StreamPtr &stream) {
  for (const ir::Op &op : ops)
    if (std::ranges::contains(op.outputs, stream, &ir::Output::stream))
      return op.keepsScope() ? isKnownToBeEmpty(ops, op.inputs[0].stream)
                             : op.name == "table" && op.settings["rows"].items().empty();
  return false;
}

class GroupBy {
public:
  GroupBy(Step &step, bool inMemory)
      : step_(step), inMemory_(inMemory), keepsRows_(!inMemory && step["all_rows"].flag()),
        fields_(step["fields"].all("field")), rows_(step.input()) {
    const bool counts = std::ranges::any_of(fields_, [](Xml field) { return isCount(field["type"]); });
    always_ = !keepsRows_ && step["give_back_row"].flag(counts);
  }

  void lower() {
    if (rows_.unknownLayout && !always_)
      return step_.output(rows_);
    // Without a row PDI's Memory group by finds no field, and takes the first one's type for each. Types are fixed
    // here when compiling, so that can be followed only where it is known by then that no row will come.
    if (inMemory_ && always_ && isKnownToBeEmpty(step_.lowering().ops, rows_.stream))
      for (Column &column : rows_.columns)
        column = {column.name, rows_.columns[0].type, rows_.columns[0].format, ir::null(rows_.columns[0].type)};
    if (rows_.unknownLayout)
      assumeFields();
    std::vector<Column> keys = namedColumns(rows_, step_["group"]);
    for (Column &key : keys)
      key = inMemory_ ? converted(key) : key;
    for (Xml field : fields_)
      subjects_.push_back(subjectOf(field));

    Aggregation totals(step_, rows_, inMemory_ ? equalityKey(step_, keys) : groupingKey(step_, keys));
    std::vector<ExprPtr> values;
    for (size_t i = 0; i < fields_.size(); ++i)
      values.push_back(total(totals, fields_[i], subjects_[i]));
    if (keepsRows_)
      return outputEveryRow(totals, values);
    const Aggregation::Grouping grouping{.columns = keys, .fromLastRow = !inMemory_, .always = always_};
    Rows groups = inMemory_ ? totals.groupAll(grouping) : totals.groupRuns(grouping);
    for (size_t i = 0; i < fields_.size(); ++i)
      step_.add(groups, resultColumn(fields_[i], subjects_[i], values[i]->type), values[i]);
    step_.output(groups);
  }

private:
  /// No step tells what the fields of the missing rows would be.
  void assumeFields() {
    const auto assume = [&](Xml name) {
      if (!rows_.find(name.text()))
        rows_.append({.name = name.text(), .stored = ir::null(Type::String)});
    };
    std::ranges::for_each(step_["group"].all("field"), [&](Xml field) { assume(field["name"]); });
    std::ranges::for_each(fields_, [&](Xml field) { assume(field["subject"]); });
    rows_.unknownLayout = false;
  }

  Column converted(Column column) {
    column.stored = step_.compute(rows_, column.name, valueOf(step_, column));
    column.lazy.reset();
    return column;
  }

  /// A lazy one is converted here, once, unless the aggregate keeps its text.
  Column subjectOf(Xml field) {
    const Xml type = field["type"];
    if (type.is("COUNT_ANY"))
      return {};
    const Column subject = rows_[field["subject"]];
    const bool keepsText = isJoin(type) || (isChoice(type) && !inMemory_ && !keepsRows_);
    return keepsText && subject.type != Type::String ? subject : converted(subject);
  }

  /// Null where PDI's isNull is true.
  ExprPtr nonEmpty(const Column &column) const {
    return column.type == Type::String && emptyIsNull(step_) ? ir::call("null_if_empty", {column.stored})
                                                             : column.stored;
  }

  ExprPtr summand(const Column &subject) const {
    const bool asNumber =
        inMemory_ && step_.bindSwitch("KETTLE_COMPATIBILITY_MEMORY_GROUP_BY_SUM_AVERAGE_RETURN_NUMBER_TYPE");
    return valueAs(step_, subject, isNumeric(subject.type) && !asNumber ? subject.type : Type::Number);
  }

  ExprPtr total(Aggregation &group, Xml field, const Column &subject) const {
    const Xml type = field["type"];
    if (isCount(type))
      return count(group, type, subject);
    const ExprPtr value = isJoin(type)     ? ir::coalesce(join(group, field, subject), ir::string(""))
                          : isChoice(type) ? choose(group, type, subject)
                                           : statistic(group, field, subject);
    const ExprPtr result = zeroIfAsked(step_, value);
    if (!inMemory_ || !always_ || (result == value && !isJoin(type) && value->type != Type::Number))
      return result;
    // In the row that stands for no rows, all but the counts are null.
    return ir::ifElse(ir::call("integer_to_boolean", {group.count(group.everyRow())}), result, ir::null(result->type));
  }

  ExprPtr count(Aggregation &group, Xml type, const Column &subject) const {
    if (!type.is("COUNT_DISTINCT"))
      return group.count(type.is("COUNT_ANY") ? group.everyRow() : nonEmpty(subject));
    const ExprPtr key = unlessNull(nonEmpty(subject), equalityKey(step_, subject.stored));
    const ExprPtr count = group.add("count_distinct", Type::Integer, {key});
    if (inMemory_)
      return count;
    return zeroIfAsked(step_, ir::ifElse(ir::call("integer_to_boolean", {count}), count, ir::null(Type::Integer)));
  }

  ExprPtr join(Aggregation &group, Xml field, const Column &subject) const {
    const std::string separator = field["type"].is("CONCAT_COMMA") ? ", " : field["valuefield"].text();
    const ExprPtr text = unlessNull(subject.stored, valueAs(step_, subject, Type::String));
    return group.add("join", Type::String, {text}, {{"separator", separator}, {"skips_leading_empty", true}});
  }

  ExprPtr choose(Aggregation &group, Xml type, const Column &subject) const {
    const ExprPtr value = subject.stored;
    const auto ofFirstRow = [&] { return group.first(value, group.everyRow()); };
    if (type.is("FIRST_INCL_NULL"))
      return ofFirstRow();
    if (type.is("LAST_INCL_NULL"))
      return group.last(value, group.everyRow());
    if (const bool nullWins = type.is("MIN") && nullIsLeast(step_);
        nullWins || (subject.lazy && (type.is("MIN") || type.is("MAX")))) {
      const ExprPtr key =
          orderedKey(step_, valueOf(step_, subject), {type.is("MAX"), subject.sort.ignoresCase, subject.sort.collator});
      return group.add("least", value->type, {value, nullWins ? key : unlessNull(value, key)});
    }
    // Where "" does not count as a value, it is still the result if the group's first row has it and there is no other.
    const ExprPtr candidate = inMemory_ || type.is("MAX") ? nonEmpty(subject) : value;
    const ExprPtr chosen = type.is("FIRST")  ? group.first(candidate, candidate)
                           : type.is("LAST") ? group.last(candidate, candidate)
                                             : group.extreme(candidate, subject.sort, type.is("MAX"));
    if (candidate == value)
      return chosen;
    return type.is("FIRST") ? ir::coalesce(ofFirstRow(), chosen) : ir::coalesce(chosen, ofFirstRow());
  }

  ExprPtr statistic(Aggregation &group, Xml field, const Column &subject) const {
    const Xml type = field["type"];
    if (isCumulative(type) && !inMemory_)
      return ir::null(summand(subject)->type);
    if (isSumOrAverage(type))
      return sum(group, field, summand(subject), type.is("AVERAGE"));
    const auto number = [&] { return valueAs(step_, subject, Type::Number); };
    if (const bool sample = !inMemory_ && type.is("STD_DEV_SAMPLE"); sample || type.is("STD_DEV"))
      return group.add("deviation", Type::Number, {number()}, {{"sample", sample}});
    const bool nearestRank = !inMemory_ && type.is("PERCENTILE_NEAREST_RANK");
    if (!nearestRank && !type.is("PERCENTILE") && !type.is("MEDIAN"))
      type.fail(rt::cat("this step has no aggregate ", rt::quote(type.text())));
    const std::string percent = type.is("MEDIAN") ? "50" : field["valuefield"].text();
    if (const double value = rt::readJavaNumber(percent).value_or(0); !(value > 0 && value <= 100))
      field["valuefield"].fail(rt::cat("a percentile must be above 0 and at most 100, not ", rt::quote(percent)));
    return group.add("percentile", Type::Number, {number()}, {{"percent", percent}, {"nearest_rank", nearestRank}});
  }

  static ExprPtr sum(Aggregation &group, Xml field, const ExprPtr &summand, bool averages) {
    return group.add(averages ? "average" : "sum", summand->type, {summand}, {{"field", field["aggregate"].text()}});
  }

  ExprPtr cumulative(Aggregation &soFar, Xml field, const Column &subject) const {
    const ExprPtr value = summand(subject);
    const bool averages = field["type"].is("CUM_AVG");
    if (!averages || value->type != Type::Integer)
      return sum(soFar, field, value, averages);
    return ir::call("divide_number", {ir::call("integer_to_number", {sum(soFar, field, value, false)}),
                                      ir::call("integer_to_number", {soFar.count(value)})});
  }

  void outputEveryRow(Aggregation &totals, const std::vector<ExprPtr> &values) {
    const auto cumulates = [](Xml field) { return isCumulative(field["type"]); };
    Rows rows = std::ranges::all_of(fields_, cumulates) ? rows_ : totals.window();
    const Rows original = rows;
    for (size_t i = 0; i < fields_.size(); ++i)
      step_.add(rows, resultColumn(fields_[i], subjects_[i], values[i]->type), values[i]);

    const std::string lineField = step_["add_linenr"].flag() ? step_["linenr_fieldname"].text() : "";
    if (lineField.empty() && std::ranges::none_of(fields_, cumulates))
      return step_.output(rows);
    Aggregation soFar(step_, rows, groupingKey(step_, namedColumns(original, step_["group"])));
    std::vector<ExprPtr> running;
    for (Xml field : fields_)
      running.push_back(cumulates(field) ? cumulative(soFar, field, original[field["subject"]]) : nullptr);
    const ExprPtr line = soFar.count(soFar.everyRow());
    rows = soFar.windowSoFar();
    for (size_t i = 0; i < fields_.size(); ++i)
      if (Column &column = rows.columns[original.columns.size() + i]; running[i]) {
        column.type = running[i]->type;
        column.stored = step_.compute(rows, column.name, running[i]);
      }
    if (!lineField.empty())
      step_.add(rows, counterColumn(step_, lineField), line);
    step_.output(rows);
  }

  Column resultColumn(Xml field, const Column &subject, Type resultType) const {
    const Xml type = field["type"];
    const std::string &name = field["aggregate"].text();
    Column column =
        isCount(type) ? counterColumn(step_, name) : Column{name, resultType, defaultFormat(step_, resultType)};
    if (keepsRows_) {
      if (const Column *masked = rows_.find(field["subject"].text()))
        column.format.mask = masked->format.mask;
    } else if (isChoice(type) || (inMemory_ && isSumOrAverage(type) && resultType == subject.type)) {
      column = subject;
      column.name = name;
    } else if (!isCount(type)) {
      column.format.length = subject.format.length;
      column.format.precision = subject.format.precision;
    }
    return column;
  }

  Step &step_;
  const bool inMemory_, keepsRows_;
  const std::vector<Xml> fields_;
  Rows rows_;
  bool always_;
  /// For each of `fields_`.
  std::vector<Column> subjects_;
};

void lowerGroupBy(Step &step) { GroupBy(step, /*inMemory=*/false).lower(); }
void lowerMemoryGroupBy(Step &step) { GroupBy(step, /*inMemory=*/true).lower(); }

} // namespace

KTRC_STEP("GroupBy", lowerGroupBy, RunsWithoutRows);
KTRC_STEP("MemoryGroupBy", lowerMemoryGroupBy, RunsWithoutRows);

} // namespace ktrc::frontend
