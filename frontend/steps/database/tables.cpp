// Table input, Table output, and the steps that run SQL as it is written.
#include "frontend/db/database.h"
#include "frontend/lowering.h"
#include "frontend/steps/database/row_sql.h"
#include "frontend/values/convert.h"
#include "runtime/base/missing_input.h"

#include <algorithm>

namespace ktrc::frontend {

/// The query's columns. Those that Spoon stored in the step may be stale, so they serve only when nothing else can.
static rt::db::Columns columnsOfQuery(Step &step, const Database &database, const std::vector<Type> &parameters,
                                      bool expands) {
  try {
    return database.describe(step["sql"].text(), parameters, step["sql"], expands);
  } catch (const rt::MissingInput &) {
    Compilation &compilation = step.lowering().compilation;
    rt::db::Columns stored;
    for (Xml column : step["row-meta"].all("value-meta")) {
      const std::optional<Type> type = readType(step, column["type"]);
      if (!type)
        throw;
      // JDBC drivers give a huge length to a text that has no limit.
      const int64_t length = column["length"].integer(-1), unlimited = 9'999'999;
      stored.push_back({column["name"].text(), *type, length < unlimited ? static_cast<int>(length) : -1,
                        static_cast<int>(column["precision"].integer(-1))});
    }
    if (stored.empty() || compilation.ignoresSnapshots)
      throw;
    compilation.isReusable = false;
    if (!compilation.isOffline)
      step.warn(step["sql"], "the database cannot be reached, so the columns stored in the step are used");
    return stored;
  }
}

static void lowerTableInput(Step &step) {
  const Database database(step);
  const std::string &sql = step["sql"].text();
  if (sql.empty())
    step["sql"].fail("no SQL is given");
  const bool hasFeeder = step.lowering().transformation.find(step["lookup"].text()).has_value();
  const bool eachRow = step["execute_each_row"].flag();
  const bool expands = step["variables_active"].flag() && rt::mentionsVariable(sql);

  Rows feed;
  std::vector<ExprPtr> arguments;
  if (hasFeeder || eachRow)
    feed = hasFeeder ? step.inputFrom(step["lookup"]) : step.repeat(0);
  if (eachRow && feed.columns.empty()) {
    Rows none = step.repeat(0);
    none.unknownLayout = true;
    return step.output(none);
  }
  for (const Column &column : feed.columns)
    arguments.push_back(database.parameter(column));
  // Without per-row execution the fields of as many rows as it takes fill the question marks.
  const size_t marks = eachRow || arguments.empty() ? 0 : database.dialect().placeholders(sql).size();
  std::vector<Type> types;
  Settings parameters;
  for (size_t at = 0; at < std::max(marks, arguments.size()); ++at)
    parameters.push(static_cast<int>(types.emplace_back(arguments[at % arguments.size()]->type)));

  const rt::db::Columns columns = columnsOfQuery(step, database, types, expands);
  if (columns.empty())
    step["sql"].fail("the SQL is not a query that gives columns");
  Call query(step, "table_input",
             {{"connection", database.settings()},
              {"sql", sql},
              {"expands", expands},
              {"parameters", parameters},
              {"each_row", eachRow},
              {"limit", step["limit"].text()},
              {"columns", rt::db::toSettings(columns)}});
  if (hasFeeder)
    (eachRow ? query : query.blocks()).input(feed, arguments);
  const Rows rows = database.output(query, columns);
  query.finish();
  step.output(rows);
}

/// Sends the rows that have a reason down the error hop, if there is one, and gives the rest.
static Rows withoutRefused(Step &step, const Rows &rows, const ExprPtr &reason, std::string_view code) {
  if (!step.hasErrorHop())
    return rows;
  const std::vector<Rows> parts = step.route(rows, {ir::isNull(reason)});
  step.reject(parts[1], {reason, ir::null(Type::String), ir::string(code)});
  return parts[0];
}

/// The table of each row, if they differ.
static ExprPtr tableOfRow(Step &step, const Rows &rows) {
  if (step["tablename_in_field"].flag())
    return valueAs(step, rows.columns[rows.require(step.bind(step["tablename_field"].text()), step["tablename_field"])],
                   Type::String);
  if (!step["partitioning_enabled"].flag())
    return nullptr;
  const Xml field = step["partitioning_field"];
  const Column &date = rows.columns[rows.require(step.bind(field.text()), field)];
  const bool isDaily = step["partitioning_daily"].flag();
  if ((date.type != Type::Date && date.type != Type::Timestamp) || !(isDaily || step["partitioning_monthly"].flag()))
    field.fail("partitioning needs a date field, and a choice of days or months");
  const ExprPtr suffix =
      convert(step, valueAs(step, date, Type::Date), {.mask = isDaily ? "yyyyMMdd" : "yyyyMM"}, Type::String);
  return ir::with(suffix, [&](const ExprPtr &text) {
    return ir::ifElse(ir::isNull(text), ir::null(Type::String),
                      ir::concat({step.expand(step["table"].text()), ir::string("_"), text}));
  });
}

static void lowerTableOutput(Step &step) {
  const Database database(step);
  Rows rows = step.input();
  const ExprPtr table = rows.unknownLayout ? nullptr : tableOfRow(step, rows);
  std::vector<std::string> names;
  std::vector<ExprPtr> arguments;
  const auto store = [&](const std::string &name, const Column &column) {
    names.push_back(name);
    arguments.push_back(database.parameter(column));
  };
  if (!step["specify_fields"].flag()) {
    const bool omitsName = step["tablename_in_field"].flag() && !step["tablename_in_table"].flag();
    for (const Column &column : rows.columns)
      if (!omitsName || !sameName(column.name, step.bind(step["tablename_field"].text())))
        store(column.name, column);
  } else if (!rows.unknownLayout) {
    for (Xml field : step["fields"].all("field"))
      store(field["column_name"].text(), rows[field["stream_name"]]);
  }
  if (table)
    arguments.push_back(table);
  else if (step["table"].text().empty() && !rows.unknownLayout)
    step["table"].fail("no table is given");

  const bool returnsKeys = step["return_keys"].flag() && !step["return_field"].text().empty();
  const bool truncates =
      step["truncate"].flag() && !step["tablename_in_field"].flag() && !step["partitioning_enabled"].flag();
  // This fails where the key cannot be read.
  if (returnsKeys)
    database.dialect().generatedKey("*");
  const bool holds = !step.targets().empty() && step["use_batch"].flag() && step["commit"].integer(1) > 0 &&
                     !returnsKeys && !step.hasErrorHop() && !database.settings()["shared"].flag();
  Call insert(step, "table_output",
              {{"connection", database.settings()},
               {"schema", step["schema"].text()},
               {"table", step["table"].text()},
               {"named_by_row", table != nullptr},
               {"columns", names},
               {"commit", step["commit"].text()},
               {"truncates", truncates},
               {"tolerates", step.hasErrorHop() || step["ignore_errors"].flag()},
               {"returns_keys", returnsKeys},
               {"passes_on", needsRowsBack(step)},
               {"holds", holds}});
  (holds ? insert.storedInput(rows, arguments) : insert.input(rows, arguments)).output();
  const ExprPtr reason = insert.result("refusal", Type::String), key = insert.result("key", Type::Integer);
  const Rows given = std::exchange(rows, insert.carry(0, rows));
  insert.finish();
  if (!needsRowsBack(step))
    return step.output(given);
  rows = withoutRefused(step, rows, reason, "TOP001");
  if (returnsKeys)
    rows.append({step.bind(step["return_field"].text()), Type::Integer, defaultFormat(step, Type::Integer), key});
  step.output(rows);
}

/// Finishes the call of an operator that runs scripts, and sends the rows on with the counts that the step asks for.
static void outputCounts(Step &step, Call &call, const Rows *input, std::string_view errorCode) {
  Rows rows = call.output();
  std::vector<Column> counts;
  for (const char *tag : {"update_field", "insert_field", "delete_field", "read_field"}) {
    Column &count = counts.emplace_back(step[tag].text(), Type::Integer, defaultFormat(step, Type::Integer),
                                        call.result(tag, Type::Integer));
    count.format.length = 10;
    count.format.precision = 0;
  }
  const ExprPtr reason = call.result("refusal", Type::String);
  if (input)
    rows = call.carry(0, *input);
  call.finish();
  rows = withoutRefused(step, rows, reason, errorCode);
  for (const Column &count : counts)
    if (!count.name.empty())
      rows.append(count);
  step.output(rows);
}

static void lowerExecSql(Step &step) {
  const Database database(step);
  Settings settings{{"connection", database.settings()},
                    {"sql", step["sql"].text()},
                    {"expands", step["replace_variables"].flag()},
                    {"single", step["single_statement"].flag()}};
  if (!step["execute_each_row"].flag()) {
    std::vector<ir::Op> &ops = step.lowering().ops;
    const auto own = static_cast<ptrdiff_t>(ops.size());
    Call script(step, "sql_at_start", settings);
    outputCounts(step, script, nullptr, "ExecSQL001");
    // Operators are made in order, and this one runs as it is made.
    const auto isLater = [](const ir::Op &op) { return op.name != "sql_at_start"; };
    std::rotate(std::find_if(ops.begin(), ops.begin() + own, isLater), ops.begin() + own, ops.begin() + own + 1);
    return;
  }
  const Rows rows = step.input();
  if (rows.unknownLayout)
    return step.output(rows);
  const bool binds = step["set_params"].flag();
  std::vector<ExprPtr> arguments;
  Settings quoted;
  for (Xml argument : step["arguments"].all("argument")) {
    const Column &column = rows[argument["name"]];
    arguments.push_back(binds ? database.parameter(column) : valueAs(step, column, Type::String));
    quoted.push(step["quoteString"].flag() && column.type == Type::String);
  }
  Call script(step, "sql_for_each_row",
              settings.set("binds", binds).set("quoted", quoted).set("tolerates", step.hasErrorHop()));
  outputCounts(step, script.input(rows, arguments), &rows, "ExecSQL001");
}

static void lowerExecSqlRow(Step &step) {
  const Rows rows = step.input();
  Call script(step, "sql_for_each_row",
              {{"connection", Database(step).settings()},
               {"sql", "?"},
               {"quoted", Settings::list().push(false)},
               {"from_file", step["sqlFromfile"].flag()},
               {"single", step["sendOneStatement"].flag(true)},
               {"commit", step["commit"].integer(0)},
               {"tolerates", step.hasErrorHop()}});
  outputCounts(step, script.input(rows, {valueAs(step, rows[step["sql_field"]], Type::String)}), &rows,
               "ExecSQLRow001");
}

KTRC_STEP("TableInput", lowerTableInput, RunsWithoutRows);
KTRC_STEP("TableOutput", lowerTableOutput, RunsWithoutRows | Stateless | ChangesWorld);
KTRC_STEP("ExecSQL", lowerExecSql, RunsWithoutRows | ChangesWorld);
KTRC_STEP("ExecSQLRow", lowerExecSqlRow, Stateless | ChangesWorld);

} // namespace ktrc::frontend
