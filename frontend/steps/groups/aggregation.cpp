#include "frontend/steps/groups/aggregation.h"

#include "frontend/steps/groups/sorting.h"
#include "frontend/values/convert.h"
#include "frontend/values/keys.h"

#include <algorithm>

namespace ktrc::frontend {

ExprPtr Aggregation::add(std::string_view function, Type type, const std::vector<ExprPtr> &arguments,
                         Settings settings) {
  Settings positions = Settings::list();
  for (const ExprPtr &argument : arguments) {
    const size_t position = std::ranges::find(arguments_, argument) - arguments_.begin();
    if (position == arguments_.size())
      arguments_.push_back(argument);
    positions.push(position);
  }
  aggregates_.push(settings.set("function", function).set("arguments", std::move(positions)));
  return ir::ref(results_.emplace_back(ir::newField(std::string(function), type)));
}

ExprPtr Aggregation::where(ExprPtr condition) {
  return ir::ifElse(std::move(condition), ir::boolean(true), ir::null(Type::Boolean));
}

ExprPtr Aggregation::extreme(const ExprPtr &value, SortFlags flags, bool greatest) {
  const Type type = value->type;
  if (type == Type::Integer || type == Type::Number || type == Type::Date)
    return add(greatest ? "maximum" : "minimum", type, {value});
  flags.descending = greatest;
  return add("least", type, {value, unlessNull(value, orderedKey(step_, value, flags))});
}

Settings Aggregation::settingsFor(const Grouping &grouping) const {
  return {{"aggregates", aggregates_}, {"last", grouping.fromLastRow}, {"always", grouping.always}};
}

/// Adds an output, whose last columns are the aggregates.
Rows Aggregation::addResults(Call &call, Rows carried) const {
  call.output();
  Rows rows = call.carry(0, std::move(carried));
  for (const ir::FieldPtr &result : results_)
    rows.columns.push_back(
        {.name = result->name, .type = result->type, .stored = call.result(result->name, result->type)});
  return rows;
}

Rows Aggregation::defineResults(Rows rows) const {
  const size_t carried = rows.columns.size() - results_.size();
  Assignments work;
  for (size_t i = 0; i < results_.size(); ++i)
    work.push_back({results_[i], rows.columns[carried + i].stored});
  rows.columns.resize(carried);
  step_.apply(rows, std::move(work));
  return rows;
}

Rows Aggregation::overRuns(std::string name, const Rows &rows, std::vector<ExprPtr> arguments,
                           const Grouping &grouping) const {
  Call call(step_, std::move(name), settingsFor(grouping));
  call.input(rows, std::move(arguments));
  Rows result = addResults(call, {.columns = grouping.columns, .position = rows.position});
  call.finish();
  return result;
}

Rows Aggregation::groupRuns(const Grouping &grouping) {
  return defineResults(overRuns("aggregate_runs", rows_, arguments_, grouping));
}

Rows Aggregation::window() { return defineResults(overRuns("window", rows_, arguments_, {rows_.columns})); }
Rows Aggregation::windowSoFar() { return defineResults(overRuns("window_so_far", rows_, arguments_, {rows_.columns})); }

/// Gives what the hash table would have, in the same order, in any amount of memory.
Rows Aggregation::groupBySorting(Rows rows, const std::vector<ExprPtr> &arguments) const {
  const size_t carried = rows.columns.size();
  const ExprPtr position = step_.number(rows);
  rows.columns.push_back({.name = "position", .type = Type::Integer, .stored = position});
  for (const ExprPtr &argument : arguments)
    rows.columns.push_back({.name = "argument", .type = argument->type, .stored = argument});
  rows = sorted(step_, rows, arguments.front());

  std::vector<ExprPtr> sortedArguments = rows.storedValues();
  sortedArguments.erase(sortedArguments.begin(), sortedArguments.end() - std::ssize(arguments));
  rows.columns.resize(carried + 1);
  return inFormerOrder(step_, overRuns("aggregate_runs", rows, std::move(sortedArguments), {rows.columns}), carried);
}

Rows Aggregation::groupAll(const Grouping &grouping) {
  Call call(step_, "aggregate", settingsFor(grouping));
  call.input(rows_, arguments_);
  const Rows hashed = addResults(call, {.columns = grouping.columns});
  call.output();
  std::vector<ExprPtr> arguments;
  arguments.reserve(arguments_.size());
  for (const ExprPtr &argument : arguments_)
    arguments.push_back(call.result("argument", argument->type));
  const Rows passedOn = call.carry(0, {.columns = grouping.columns});
  call.finish();
  return defineResults(step_.merge({hashed, groupBySorting(passedOn, arguments)}));
}

ExprPtr unlessNull(ExprPtr other, const ExprPtr &value) {
  return ir::ifElse(ir::isNull(std::move(other)), ir::null(value->type), value);
}

std::vector<Column> namedColumns(const Rows &rows, Xml list) {
  std::vector<Column> columns;
  for (Xml field : list.all("field"))
    columns.push_back(rows[field["name"]]);
  return columns;
}

Column counterColumn(const Step &step, std::string name) {
  Column column{std::move(name), Type::Integer, defaultFormat(step, Type::Integer)};
  column.format.length = 10;
  column.format.precision = 0;
  return column;
}

ExprPtr zeroIfAsked(const Step &step, const ExprPtr &aggregate) {
  const Type type = aggregate->type;
  if (!step.bindSwitch("KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO") || (type != Type::String && !isNumeric(type)))
    return aggregate;
  return ir::coalesce(aggregate, type == Type::String ? ir::string("") : convert(step, ir::integer(0), {}, type));
}

} // namespace ktrc::frontend
