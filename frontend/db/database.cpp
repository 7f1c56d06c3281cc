#include "frontend/db/database.h"

#include "frontend/db/connection_settings.h"
#include "frontend/db/rehearsal.h"
#include "frontend/db/secrets.h"
#include "frontend/lowering.h"
#include "frontend/values/convert.h"
#include "frontend/values/dates.h"
#include "runtime/base/missing_input.h"
#include "runtime/value/big_number.h"

#include <unistd.h>

namespace ktrc::frontend {

using rt::cat;
namespace db = rt::db;

constexpr int snapshotVersion = 1;

Database::Database(Step &step, Xml name)
    : step_(step), settings_(connectionSettings(step, name)), dialect_(settings_) {}

std::string Database::table(Xml schema, Xml name) const {
  if (name.text().empty())
    name.fail("no table is given");
  return dialect_.table(step_.bind(schema.text()), step_.bind(name.text()));
}

static std::optional<db::Columns> findIn(const Settings &snapshot, const Settings &question) {
  for (const Settings &query : snapshot["queries"].items())
    if (std::ranges::all_of(question.keys(), [&](auto &key) { return query[key].print() == question[key].print(); }))
      return db::columnsFrom(query["columns"]);
  return std::nullopt;
}

static Settings readSnapshot(Compilation &compilation, const std::string &path) {
  if (compilation.ignoresSnapshots || access(path.c_str(), F_OK) != 0)
    return {};
  try {
    Settings snapshot = Settings::parse(compilation.read(path));
    if (snapshot["version"].integer() != snapshotVersion)
      throw rt::Error("its version is not ", snapshotVersion);
    return snapshot;
  } catch (const rt::Error &error) {
    throw rt::Error("cannot read the snapshot ", path, ": ", error.what(), "; `ktrc schema` writes it anew");
  }
}

/// The definitions among the SQL that runs before any step reads, on a connection of this name.
static std::vector<std::string> definitionsAtStart(const Lowering &lowering, const Database &database) {
  std::vector<std::string> result;
  if (lowering.caller)
    result = definitionsAtStart(lowering.caller->lowering, database);
  for (const StepNode &node : lowering.transformation.steps) {
    if (node.type != "ExecSQL" || node.xml["execute_each_row"].flag() ||
        !sameName(lowering.variables.expand(node.xml["connection"].text()), database.settings()["name"].text()))
      continue;
    const std::string &script = node.xml["sql"].text();
    for (const std::string &statement : database.dialect().statements(
             node.xml["replace_variables"].flag() ? lowering.variables.expand(script) : script))
      if (const std::string verb = database.dialect().verb(statement);
          verb == "create" || verb == "alter" || verb == "drop")
        result.push_back(statement);
  }
  return result;
}

db::Columns Database::describe(const std::string &sql, const std::vector<Type> &parameters, Xml where,
                               bool expands) const {
  Compilation &compilation = step_.lowering().compilation;
  const std::string path = step_.lowering().transformation.path + ".schema";
  Settings question{{"connection", settings_["name"]}, {"sql", sql}};
  if (const auto known = compilation.described.find(path); known != compilation.described.end() && !expands)
    if (std::optional<db::Columns> columns = findIn(known->second, question))
      return *columns;
  if (std::optional<db::Columns> columns = findIn(readSnapshot(compilation, path), question))
    return *columns;
  if (compilation.isOffline)
    throw rt::MissingInput("the query's columns must come from the database, or from `ktrc schema`");

  const Unrecorded unrecorded(compilation);
  try {
    const std::unique_ptr<db::Connection> connection =
        db::Connection::open(Settings(settings_).set("describes", true).set("on_connect", ""), step_.variables());
    std::vector<std::string> statements = dialect_.statements(step_.variables().expand(settings_["on_connect"].text()));
    std::ranges::move(definitionsAtStart(step_.lowering(), *this), std::back_inserter(statements));
    const std::string query = expands ? step_.variables().expand(sql) : sql;
    rehearse(*connection, statements, query);
    db::Columns columns = connection->prepare(query, parameters)->columns();
    compilation.isReusable = false;
    Settings &snapshot = compilation.described[path];
    snapshot = {{"version", snapshotVersion},
                {"queries", Settings(snapshot["queries"]).push(question.set("columns", db::toSettings(columns)))}};
    return columns;
  } catch (const db::Unreachable &error) {
    throw rt::MissingInput(error.what(), "; the query's columns must come from there, or from `ktrc schema`");
  } catch (const db::Refusal &refusal) {
    if (expands)
      step_.variables().expandFully(sql, "the query");
    where.fail(cat("the database refuses the query: ", refusal.what(),
                   step_.lowering().compilation.depth > 0
                       ? "; if the job makes the table, build with a snapshot from `ktrc schema`, or use ktrc run"
                       : ""),
               rt::ProcessingFailed);
  }
}

ExprPtr Database::parameter(const Column &column) const {
  if (column.type == Type::String)
    return ir::ifElse(isNullValue(step_, column), ir::null(Type::String), valueAs(step_, column, Type::String));
  ExprPtr value = valueOf(step_, column);
  if (column.type == Type::Number && column.format.precision >= 0)
    return ir::call("round_number", {value, ir::integer(column.format.precision),
                                     ir::integer(static_cast<int>(rt::Rounding::HalfEven))});
  if (column.type == Type::Boolean && !dialect_.hasBoolean)
    return ir::with(value, [](const ExprPtr &flag) {
      return ir::ifElse(ir::isNull(flag), ir::null(Type::String), ir::ifElse(flag, ir::string("Y"), ir::string("N")));
    });
  if (column.type == Type::Date && column.format.precision == 1)
    return ir::call("remove_time", {value, timeZone()});
  return value;
}

Column Database::field(const db::Column &column) const {
  Format format = defaultFormat(step_, column.type);
  format.length = column.length;
  format.precision = column.precision;
  return {column.name, column.type, format};
}

Rows Database::output(Call &query, const db::Columns &columns) const {
  Rows rows = query.output();
  for (const db::Column &column : columns) {
    Column result = field(column);
    result.stored = query.result(result.name, result.type);
    rows.append(std::move(result));
  }
  return rows;
}

} // namespace ktrc::frontend
