// Database lookup, Database join, Dynamic SQL row and Call DB procedure.
#include "frontend/steps/database/row_sql.h"
#include "frontend/values/convert.h"
#include "frontend/values/dates.h"
#include "runtime/db/routine.h"

#include <algorithm>

namespace ktrc::frontend {

/// A key in the type of its column. A Date under one of the masks that PDI knows to have no time loses its time.
static Column asKey(const Step &step, Column field, Type type) {
  constexpr std::string_view dayMasks[] = {"yyyy/MM/dd", "yyyy-MM-dd", "yyyyMMdd",   "MM/dd/yyyy", "MM-dd-yyyy",
                                           "MM/dd/yy",   "MM-dd-yy",   "dd/MM/yyyy", "dd-MM-yyyy"};
  if (field.type == Type::Date && std::ranges::contains(dayMasks, field.format.mask))
    setValue(field, ir::call("remove_time", {valueOf(step, field), timeZone()}));
  return field.type == type ? field : Column{field.name, type, field.format, valueAs(step, field, type)};
}

static Sql lookupQuery(RowCall &call, Xml lookup) {
  const Step &step = call.step;
  const std::string table = call.database.table(lookup["schema"], lookup["table"]);
  Sql keyColumns, returned;
  for (const Xml key : lookup.all("key"))
    keyColumns.add(call.column(key["field"]));
  for (const Xml value : lookup.all("value"))
    returned.add(call.column(value["name"]));

  Lookup query{returned.empty() ? "1 AS found" : returned, table};
  const bool preloads = step["cache"].flag() && step["cache_load_all"].flag();
  if (!keyColumns.empty() || !preloads) {
    const rt::db::Columns keys =
        keyColumns.empty() ? rt::db::Columns() : call.describe(Lookup{keyColumns, table}.sql(), lookup["table"]);
    const auto adapt = [&](size_t key, const Column &field) { return asKey(step, field, keys[key].type); };
    query.condition = call.condition(lookup, adapt);
  }
  const std::string &order = lookup["orderby"].text();
  if (!order.empty())
    query.tail = " ORDER BY " + order + "\n";
  // Users put more than an order there.
  const bool isLimited = order.find_first_of(";?") != order.npos ||
                         std::ranges::any_of(call.database.dialect().words(order), [](const std::string &word) {
                           return word == "limit" || word == "fetch" || word == "for";
                         });
  // A preloaded cache gives the first match, whatever the step says about several.
  const bool isUnique = lookup["fail_on_multiple"].flag() && !preloads;
  call.settings.set("unique", isUnique).set("caches", step["cache"].flag()).set("counts", true);
  if (isLimited)
    return query.sql();
  query.tail += call.limit(isUnique ? 2 : 1);
  // A pattern can use an index only if it is known when the query is planned.
  if (std::ranges::none_of(lookup.all("key"), [](Xml key) { return key["condition"].is("LIKE"); }))
    call.setQuery = call.forSet(query);
  return query.sql();
}

static void lowerDatabaseLookup(Step &step) {
  RowCall call(step, step.input(), "DBLOOKUPD001");
  const Xml lookup = step["lookup"];
  const Sql query = lookupQuery(call, lookup);
  ExprPtr found;
  const std::vector<Column> columns =
      runQuery(call, "look_up_row", query, call.describe(query, lookup["table"]), found);

  if (lookup["eat_row_on_failure"].flag()) {
    call.reject();
    call.rows = step.filter(call.rows, found);
  } else {
    const ExprPtr code = ir::ifElse(ir::isNull(call.refusal), ir::string("DBL001"), ir::string("DBLOOKUPD001"));
    call.reject({.description = ir::coalesce(call.refusal, ir::string("No lookup found")), .code = code},
                ir::logicalNot(found));
  }

  const bool keepsDeclaredTypes = step.bindSwitch("KETTLE_COMPATIBILITY_DB_LOOKUP_USE_FIELDS_RETURN_TYPE_CHOSEN_IN_UI");
  const Column *column = columns.data();
  for (const Xml value : lookup.all("value")) {
    Column field = *column;
    field.name = value["rename"].textOr(value["name"].text());
    if (const std::optional<Type> declared = readType(step, value["type"]);
        declared && (declared == field.type || keepsDeclaredTypes))
      field = {field.name, *declared, defaultFormat(step, *declared)};
    ExprPtr result = valueAs(step, *column++, field.type);
    if (const std::string &text = value["default"].text(); !text.empty())
      result = ir::ifElse(found, result, ir::blame(convert(step, ir::string(text), {}, field.type), field.name));
    step.add(call.rows, field, result);
  }
  step.output(call.rows);
}

/// Appends the columns of each row that the query gives.
static void join(RowCall &call, const Sql &query, const rt::db::Columns &columns) {
  Step &step = call.step;
  call.settings.set("limit", step["rowlimit"].integer(0)).set("outer", step["outer_join"].flag()).set("counts", true);
  ExprPtr found;
  const std::vector<Column> fields = runQuery(call, "join_query", query, columns, found);
  call.reject();
  for (const Column &field : fields)
    call.rows.append(field);
  step.output(call.rows);
}

static std::string queryText(const Step &step) {
  if (rt::trimmed(step["sql"].text()).empty())
    step["sql"].fail("the step has no query");
  return step["replace_vars"].flag() ? step.bind(step["sql"].text()) : step["sql"].text();
}

static void lowerDatabaseJoin(Step &step) {
  RowCall call(step, step.input(), "DBJOIN001");
  const std::string text = queryText(step);
  std::vector<Argument> parameters;
  for (const Xml field : step["parameter"].all("field"))
    parameters.push_back(call.parameter(call.rows[field["name"]]));
  const rt::db::Dialect &dialect = call.database.dialect();
  if (const size_t places = dialect.placeholders(text).size(); places != parameters.size())
    step["sql"].fail(rt::cat("the query has ", places, " parameters, but the step lists ", parameters.size()));
  const std::vector<std::string> words = dialect.words(text);
  call.settings.set("read_only", !words.empty() && words[0] == "select");
  const Sql query(text, parameters);
  join(call, query, call.describe(query, step["sql"]));
}

static void lowerDynamicSqlRow(Step &step) {
  RowCall call(step, step.input(), "DynamicSQLRow001");
  call.argument(valueAs(step, call.rows[step["sql_fieldname"]], Type::String));
  call.settings.set("expands", step["replace_vars"].flag()).set("reuses", step["query_only_on_change"].flag());
  join(call, {}, call.describe(queryText(step), step["sql"]));
}

static bool isOutput(Xml argument) { return argument["direction"].is("OUT") || argument["direction"].is("INOUT"); }

/// A query with a column for each output of a procedure.
struct Invocation {
  Sql query;
  rt::db::Columns columns;
  /// For runQuery.
  Settings routine;
};

static Invocation asFunction(RowCall &call, const std::string &procedure) {
  Sql inputs;
  for (const Xml argument : call.step["lookup"].all("arg"))
    if (!argument["direction"].is("OUT"))
      inputs.add(call.parameter(call.rows[argument["name"]]));
  const Sql query = Sql("SELECT * FROM " + procedure) + "(" + inputs + ") AS result";
  return {query, call.describe(query, call.step["procedure"])};
}

/// MySQL gives outputs in variables of the session, which have no type but the one that the step declares.
static Invocation throughVariables(RowCall &call, const std::string &procedure) {
  Step &step = call.step;
  Invocation reading;
  const auto variableFor = [&](Xml output) {
    const Type type = output["direction"].is("INOUT") ? call.rows[output["name"]].type
                                                      : readType(step, output["type"]).value_or(Type::String);
    const std::string name = rt::cat("@ktrc_", reading.columns.size());
    // An Integer may be given with a fraction.
    reading.columns.push_back({name, type == Type::Integer ? Type::BigNumber : type});
    reading.query.add(name);
    return name;
  };
  const std::string verb =
      step["result"]["name"].text().empty() ? "CALL " : "SET " + variableFor(step["result"]) + " = ";
  Settings before = Settings::list();
  Sql arguments;
  for (const Xml argument : step["lookup"].all("arg")) {
    const Sql passed = isOutput(argument) ? Sql(variableFor(argument)) : call.parameter(call.rows[argument["name"]]);
    if (argument["direction"].is("INOUT"))
      before.push(("SET " + passed + " = " + call.parameter(call.rows[argument["name"]])).settings());
    arguments.add(passed);
  }
  const Sql invoke = Sql(verb + procedure) + "(" + arguments + ")";
  if (reading.columns.empty())
    return {invoke};
  call.settings.set("before", before.push(invoke.settings()));
  return {"SELECT " + reading.query, reading.columns};
}

/// ODBC has output parameters.
static Invocation throughOdbc(RowCall &call, const std::string &procedure) {
  Step &step = call.step;
  std::vector<Xml> arguments = step["lookup"].all("arg");
  const bool hasResult = !step["result"]["name"].text().empty();
  if (hasResult)
    arguments.insert(arguments.begin(), step["result"]);
  Sql inputs;
  rt::db::Columns columns;
  std::vector<std::string> directions;
  for (const Xml argument : arguments) {
    const bool isInput = !argument["direction"].is("OUT") && !(hasResult && columns.empty());
    const ExprPtr value = isInput ? call.database.parameter(call.rows[argument["name"]]) : nullptr;
    if (value)
      inputs.add(call.argument(value));
    columns.push_back(
        {argument["name"].text(), value ? value->type : readType(step, argument["type"]).value_or(Type::String)});
    directions.emplace_back(!isInput ? "OUT" : isOutput(argument) ? "INOUT" : "IN");
  }
  const Settings routine{{"name", procedure},
                         {"has_result", hasResult},
                         {"columns", rt::db::toSettings(columns)},
                         {"directions", directions}};
  return {Sql(procedure + "(") + inputs + ")", rt::db::Routine(routine).outputs(), routine};
}

static void lowerProcedureCall(Step &step) {
  RowCall call(step, step.sources().empty() ? step.repeat(1) : step.input(), "DBP001");
  if (call.rows.unknownLayout)
    return step.output(call.rows);
  const rt::db::Product product = call.database.dialect().product;
  if (product == rt::db::Product::Sqlite)
    step["connection"].fail("SQLite has no procedures");
  std::vector<Xml> outputs;
  if (!step["result"]["name"].text().empty())
    outputs.push_back(step["result"]);
  std::ranges::copy_if(step["lookup"].all("arg"), std::back_inserter(outputs), isOutput);
  const auto invoke = product == rt::db::Product::PostgreSql                        ? asFunction
                      : call.database.dialect().protocol == rt::db::Protocol::MySql ? throughVariables
                                                                                    : throughOdbc;
  const auto [query, columns, routine] = invoke(call, step.bind(step["procedure"].text()));
  if (!outputs.empty() && outputs.size() != columns.size())
    step["procedure"].fail(
        rt::cat("the function gives ", columns.size(), " values, but the step takes ", outputs.size()));

  // join_query counts no writes, so any commit size makes one transaction.
  call.settings.set("limit", 1).set("outer", true).set("commit", step["auto_commit"].is("N") ? "1" : "");
  ExprPtr found;
  const std::vector<Column> values = runQuery(call, "join_query", query, columns, found, routine);
  call.reject();
  for (size_t at = 0; at < outputs.size(); ++at) {
    const Xml output = outputs[at];
    if (output["direction"].is("INOUT")) {
      const size_t index = call.rows.require(output["name"].text(), output["name"]);
      const ExprPtr value = valueAs(step, values[at], call.rows.columns[index].type);
      const ExprPtr stored = step.compute(call.rows, output["name"].text(), value);
      setValue(call.rows.columns[index], stored);
    } else {
      const Type type = readType(step, output["type"]).value_or(values[at].type);
      step.add(call.rows, {output["name"].text(), type, defaultFormat(step, type)}, valueAs(step, values[at], type));
    }
  }
  call.outputAfterWriting();
}

KTRC_STEP("DBLookup", lowerDatabaseLookup, Stateless);
KTRC_STEP("DBJoin", lowerDatabaseJoin, Stateless);
KTRC_STEP("DynamicSQLRow", lowerDynamicSqlRow, Stateless);
KTRC_STEP("DBProc", lowerProcedureCall, RunsWithoutRows | ChangesWorld);

} // namespace ktrc::frontend
