// Row denormaliser: in each run of rows, the values of a key field become columns.
#include "frontend/steps/groups/aggregation.h"
#include "frontend/values/convert.h"
#include "frontend/values/keys.h"

#include <set>

namespace ktrc::frontend {

static Column readTarget(const Step &step, Xml field) {
  return {field["target_name"].text(),
          readType(step, field["target_type"]).value_or(Type::String),
          {.mask = field["target_format"].text(),
           .decimal = field["target_decimal_symbol"].text(),
           .grouping = field["target_grouping_symbol"].text(),
           .currency = field["target_currency_symbol"].text(),
           .length = static_cast<int>(field["target_length"].integer(-1)),
           .precision = static_cast<int>(field["target_precision"].integer(-1))}};
}

/// Text is read with the target's date mask or number symbols, where it has them.
static ExprPtr toTarget(const Step &step, Column source, const Column &target) {
  Format &format = source.format;
  const Format &wanted = target.format;
  if (source.type == Type::String && (target.type == Type::Date || target.type == Type::Timestamp) &&
      !wanted.mask.empty())
    format.mask = wanted.mask;
  if (source.type == Type::String && isNumeric(target.type) && !(wanted.decimal + wanted.grouping).empty()) {
    format.decimal = wanted.decimal;
    format.grouping = wanted.grouping;
  }
  return valueAs(step, source, target.type);
}

/// The source column, null in the rows that are for other targets and where it has the target's text for null.
static Column sourceOf(Step &step, Rows &rows, Xml field, const ExprPtr &matches) {
  Column source = rows[field["field_name"]];
  ExprPtr value = valueOf(step, source), none = ir::null(source.type);
  if (const std::string &marker = field["target_null_string"].text(); !marker.empty()) {
    const ExprPtr order = ir::call("compare_ignoring_case", {valueAs(step, source, Type::String), ir::string(marker)});
    value = ir::ifElse(ir::call("is_equal", {order}), none, value);
  }
  source.stored = step.compute(rows, source.name, ir::ifElse(matches, value, none));
  source.lazy.reset();
  return source;
}

static ExprPtr extreme(const Step &step, Aggregation &run, Column source, const Column &target, const ExprPtr &matches,
                       bool greatest) {
  // Text is compared as what it is converted to. Anything else is compared first, and converted afterwards.
  const bool convertsFirst = source.type == Type::String;
  const ExprPtr value = convertsFirst ? toTarget(step, source, target) : source.stored;
  ExprPtr result = run.extreme(value, source.sort, greatest);
  if (!greatest && nullIsLeast(step)) {
    const ExprPtr nulls = run.count(Aggregation::where(ir::logicalAnd(matches, ir::isNull(value))));
    result = ir::ifElse(ir::call("integer_to_boolean", {nulls}), ir::null(result->type), result);
  }
  return convertsFirst ? result : convert(step, result, source.format, target.type);
}

static ExprPtr aggregateMatches(const Step &step, Aggregation &run, Xml field, const Column &source,
                                const Column &target, const ExprPtr &matches) {
  const Xml type = field["target_aggregation_type"];
  if (type.is("COUNT_ALL"))
    return convert(step, run.count(Aggregation::where(matches)), defaultFormat(step, Type::Integer), target.type);
  if (type.is("MIN") || type.is("MAX"))
    return extreme(step, run, source, target, matches, type.is("MAX"));
  const ExprPtr value = toTarget(step, source, target);
  if (type.text().empty() || type.is("-"))
    return run.last(value, Aggregation::where(matches));
  if ((type.is("SUM") || type.is("AVERAGE")) && isNumeric(target.type))
    return run.add(type.is("SUM") ? "sum" : "average", target.type, {value}, {{"field", target.name}});
  if (type.is("SUM") && target.type == Type::Boolean)
    return run.extreme(value, {}, /*greatest=*/true);
  if ((type.is("SUM") || type.is("CONCAT_COMMA")) && target.type == Type::String)
    return run.add("join", Type::String, {value}, {{"separator", type.is("SUM") ? "" : ","}});
  step.notSupported(type, rt::cat("the aggregation ", rt::quote(type.text()), " into a ", typeName(target.type)));
}

static void lowerDenormaliser(Step &step) {
  Rows rows = step.input();
  const std::vector<Xml> fields = step["fields"].all("field");
  const size_t keyIndex = rows.require(step["key_field"].text(), step["key_field"]);
  const ExprPtr key =
      step.compute(rows, "key", ir::call("null_if_empty", {compatibleText(step, rows.columns[keyIndex])}));
  std::set<size_t> used{keyIndex};
  std::vector<ExprPtr> matches;
  std::vector<Column> sources;
  for (Xml field : fields) {
    const Xml name = field["field_name"];
    if (rows.require(name.text(), name) == keyIndex)
      name.fail(rt::cat("the key field ", rt::quote(name.text()), " cannot also be a value field"));
    used.insert(rows.require(name.text(), name));
    const ExprPtr isWanted = ir::ifElse(ir::isNull(key), ir::boolean(false),
                                        ir::call("same_text", {key, step.expand(field["key_value"].text())}));
    matches.push_back(step.compute(rows, "matches", isWanted));
    sources.push_back(sourceOf(step, rows, field, matches.back()));
  }

  Aggregation run(step, rows, groupingKey(step, namedColumns(rows, step["group"])));
  std::vector<Column> targets;
  for (size_t i = 0; i < fields.size(); ++i) {
    Column &target = targets.emplace_back(readTarget(step, fields[i]));
    target.stored = zeroIfAsked(step, aggregateMatches(step, run, fields[i], sources[i], target, matches[i]));
  }
  Aggregation::Grouping grouping{.fromLastRow = true};
  for (size_t i = 0; i < rows.columns.size(); ++i)
    if (!used.contains(i))
      grouping.columns.push_back(rows.columns[i]);
  rows = run.groupRuns(grouping);
  for (const Column &target : targets)
    step.add(rows, target, target.stored);
  step.output(rows);
}

KTRC_STEP("Denormaliser", lowerDenormaliser);

} // namespace ktrc::frontend
