#include "frontend/steps/database/row_sql.h"

#include "frontend/lowering.h"
#include "frontend/steps/flow/flow.h"
#include "frontend/values/convert.h"

#include <algorithm>

namespace ktrc::frontend {

Sql::Sql(std::string text, const std::vector<Argument> &arguments) : text_(std::move(text)) {
  for (const Argument argument : arguments)
    parameters_.push_back(argument.index);
}

Sql Sql::lateTable() {
  Sql place;
  place.tableAt_ = 0;
  return place;
}

Sql operator+(Sql left, const Sql &right) {
  if (right.tableAt_)
    left.tableAt_ = left.text_.size() + *right.tableAt_;
  left.text_ += right.text_;
  left.parameters_.insert(left.parameters_.end(), right.parameters_.begin(), right.parameters_.end());
  return left;
}

Settings Sql::settings() const {
  Settings parameters = Settings::list();
  for (const size_t index : parameters_)
    parameters.push(index);
  Settings settings{{"sql", text_}, {"parameters", parameters}};
  return tableAt_ ? settings.set("table_at", *tableAt_) : settings;
}

void ColumnValues::add(const std::string &quotedColumn, const Sql &value) {
  columns_.add(quotedColumn);
  values_.add(value);
  assignments_.add(Sql(quotedColumn) + " = " + value);
}

Sql ColumnValues::insertInto(const Sql &table) const {
  return "INSERT INTO " + table + " (" + columns_ + ") VALUES (" + values_ + ")";
}

Sql ColumnValues::update(const Sql &table, const Sql &condition) const {
  return empty() ? Sql() : "UPDATE " + table + " SET " + assignments_ + " WHERE " + condition;
}

Sql ColumnValues::insertSetInto(const Sql &table) const {
  return "INSERT INTO " + table + " (" + columns_ + ") SELECT " + values_ + " FROM " + Sql::lateTable();
}

Sql ColumnValues::updateFromSet(const Sql &table, const Sql &condition) const {
  return "UPDATE " + table + " SET " + assignments_ + " FROM " + Sql::lateTable() + " WHERE " + condition;
}

ExprPtr required(const ExprPtr &value, std::string_view role, const Column &field) {
  const std::string message = rt::cat("the ", role, " field ", rt::quote(field.name), " is null");
  const ExprPtr none = ir::null(value->type);
  return ir::coalesce(value, ir::ifElse(ir::call("fail", {ir::string(message)}), none, none));
}

bool needsRowsBack(const Step &step) {
  const Compilation &compilation = step.lowering().compilation;
  return !step.targets().empty() || step.hasErrorHop() || std::ranges::contains(compilation.taps, step.name());
}

Sql Lookup::sql() const {
  return "SELECT " + columns + " FROM " + table + (condition.empty() ? "" : " WHERE ") + condition + tail;
}

Sql RowCall::forSet(const Lookup &lookup) const {
  // MariaDB has no LATERAL. Its driver uses the join only while no row has two matches, so the tail does not matter.
  if (database.dialect().product == rt::db::Product::MySql)
    return Lookup{"ktrc_row, " + lookup.columns, Sql::lateTable() + " STRAIGHT_JOIN " + lookup.table, lookup.condition}
        .sql();
  // The offset keeps the planner from scanning the whole table for each set.
  return "SELECT ktrc_row, ktrc_match.* FROM " + Sql::lateTable() + ", LATERAL (" + lookup.sql() +
         (lookup.tail.empty() ? " OFFSET 0" : "") + ") ktrc_match ORDER BY 1";
}

RowCall::RowCall(Step &step, Rows input, std::string errorCode)
    : step(step), database(step), rows(std::move(input)),
      settings{{"connection", database.settings()}, {"rejects", step.hasErrorHop()}}, errorCode_(std::move(errorCode)) {
}

Argument RowCall::argument(ExprPtr value) {
  arguments_.push_back(work_.define("argument", std::move(value)));
  return {arguments_.size() - 1};
}

std::string RowCall::column(Xml name) const {
  if (name.text().empty())
    name.fail("a column of the table is not named");
  return database.quote(name.text());
}

Sql RowCall::equalOrBothNull(const std::string &quotedColumn, const Column &field) {
  // A flag stands in for the field, as a database may not know the type of a lone parameter.
  const Argument isNull = argument(ir::call("boolean_to_integer", {ir::isNull(database.parameter(field))}));
  return Sql("(" + quotedColumn + " = ") + parameter(field) + " OR (" + quotedColumn + " IS NULL AND " + isNull +
         " = 1))";
}

Sql RowCall::condition(Xml lookup, const std::function<Column(size_t, const Column &)> &adapt) {
  const std::vector<Xml> keys = lookup.all("key");
  if (keys.empty())
    lookup.fail("the step has no key by which to find rows in the table");
  Sql all;
  for (size_t at = 0; at < keys.size(); ++at) {
    const Xml key = keys[at], comparator = key["condition"];
    const auto field = [&](const char *tag) { return adapt ? adapt(at, rows[key[tag]]) : rows[key[tag]]; };
    const std::string name = column(key["field"]);
    Sql test = name + " " + comparator.textOr("=");
    if (comparator.is("= ~NULL"))
      test = equalOrBothNull(name, field("name"));
    else if (!isNullTest(key))
      test = test + " " + parameter(field("name"));
    if (comparator.is("BETWEEN"))
      test = test + " AND " + parameter(field("name2"));
    all.add(test, " AND ");
  }
  return all;
}

std::string RowCall::limit(int rows) const {
  return database.dialect().has(rt::db::HasLimit) ? rt::cat(" LIMIT ", rows) : "";
}

rt::db::Columns RowCall::describe(const Sql &query, Xml where) const {
  std::vector<Type> types;
  for (const size_t index : query.parameters())
    types.push_back(arguments_[index]->type);
  return database.describe(query.text(), types, where);
}

std::vector<ExprPtr> RowCall::run(std::string name, const std::vector<Type> &results) {
  if (!work_.empty())
    step.applyOrReject(rows, work_, errorCode_);
  Call call(step, std::move(name), settings);
  call.input(rows, arguments_).output();
  std::vector<ExprPtr> values;
  values.reserve(results.size());
  for (const Type type : results)
    values.push_back(call.result("result", type));
  refusal = call.result("refusal", Type::String);
  rows = call.carry(0, rows);
  call.finish();
  return values;
}

void RowCall::reject(Rejection rejection, const ExprPtr &orIf) {
  if (!step.hasErrorHop())
    return;
  const ExprPtr isRefused = ir::logicalNot(ir::isNull(refusal));
  const std::vector<Rows> parts = step.route(rows, {orIf ? ir::logicalOr(isRefused, orIf) : isRefused});
  rejection.description = rejection.description ? rejection.description : refusal;
  rejection.field = rejection.field ? rejection.field : ir::null(Type::String);
  rejection.code = rejection.code ? rejection.code : ir::string(errorCode_);
  step.reject(parts[0], rejection);
  rows = parts[1];
}

static bool changesWorld(const StepNode &node) {
  const StepType *type = findStepType(node.type);
  return type && type->traits & ChangesWorld;
}

static const std::string &tableOf(Xml step) {
  return (step["lookup"]["table"] ? step["lookup"] : step)["table"].text();
}

void RowCall::awaitOtherWriters() {
  const std::vector<StepNode> &steps = step.lowering().transformation.steps;
  // Such a step sets an order of its own, which this must not contradict.
  if (std::ranges::contains(steps, "BlockUntilStepsFinish", &StepNode::type))
    return;
  // SQLite has one lock for all its tables.
  const bool locksAll = database.dialect().product == rt::db::Product::Sqlite;
  const auto lockOf = [&](Xml writer) { return locksAll ? writer["connection"].text() : tableOf(writer); };
  const std::string lock = lockOf(step.xml());
  std::vector<std::string> earlier;
  for (const StepNode &other : steps) {
    if (other.name == step.name())
      break;
    if (changesWorld(other) && !lock.empty() && sameName(lockOf(other.xml), lock))
      earlier.push_back(other.name);
  }
  if (!earlier.empty())
    hold(step, rows, {{"after", earlier}});
}

/// Whether a step that gets this one's rows, however indirectly, may write to a database.
static bool hasWriterDownstream(const Step &step) {
  const Transformation &transformation = step.lowering().transformation;
  const std::vector<StepNode> &steps = transformation.steps;
  std::vector<bool> isDownstream(steps.size());
  for (const std::string &target : step.targets())
    if (const std::optional<size_t> index = transformation.find(target))
      isDownstream[*index] = true;
  for (size_t index = 0; index < steps.size(); ++index) {
    for (const size_t source : steps[index].sources)
      isDownstream[index] = isDownstream[index] || isDownstream[source];

    const bool leadsElsewhere = steps[index].type.find("Mapping") != std::string::npos;
    if (isDownstream[index] && (leadsElsewhere || changesWorld(steps[index])))
      return true;
  }
  return false;
}

void RowCall::outputAfterWriting() {
  // A later step may need these rows to be committed, as it does if it refers to them through a foreign key.
  if (hasWriterDownstream(step))
    hold(step, rows);
  step.output(rows);
}

std::vector<Column> runQuery(RowCall &call, std::string name, const Sql &query, const rt::db::Columns &columns,
                             ExprPtr &found, const Settings &routine) {
  Settings statement = query.settings().set("columns", rt::db::toSettings(columns)).set("routine", routine);
  if (!call.setQuery.empty())
    statement.set("for_sets", call.setQuery.settings());
  call.settings.set("query", statement);
  std::vector<Type> types;
  std::vector<Column> fields;
  for (const rt::db::Column &column : columns)
    types.push_back(fields.emplace_back(call.database.field(column)).type);
  types.push_back(Type::Boolean);
  const std::vector<ExprPtr> results = call.run(std::move(name), types);
  for (size_t at = 0; at < fields.size(); ++at)
    fields[at].stored = results[at];
  found = results.back();
  return fields;
}

} // namespace ktrc::frontend
