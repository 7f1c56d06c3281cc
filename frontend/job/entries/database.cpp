// The entries that use a database.
#include "frontend/db/database.h"

#include "frontend/files/encoding.h"
#include "frontend/job/entry_settings.h"
#include "frontend/job/result_rows.h"

namespace ktrc::frontend {

static Settings onTable(Step &entry) {
  return {{"connection", Database(entry).settings()},
          {"schema", entry["schemaname"].text()},
          {"table", entry["tablename"].text()}};
}

static void lowerSql(Step &entry) {
  Settings settings{{"connection", Database(entry).settings()},
                    {"expands", entry["useVariableSubstitution"].is("T")},
                    {"single", entry["sendOneStatement"].is("T")}};
  if (!entry["sqlfromfile"].is("T"))
    settings.set("sql", entry["sql"].text());
  else if (entry["sqlfilename"].text().empty())
    return failWhenReached(entry, "no SQL file is given");
  else
    settings.set("file", entry["sqlfilename"].text()).set("encoding", defaultEncoding(entry));
  perform(entry, "run_script", settings);
}

static void lowerTableExists(Step &entry) { perform(entry, "has_table", onTable(entry)); }

static void lowerColumnsExist(Step &entry) {
  perform(entry, "has_columns", onTable(entry).set("items", readItems(entry, {"name"})));
}

static void lowerTruncateTables(Step &entry) {
  perform(entry, "truncate_tables",
          {{"connection", Database(entry).settings()},
           {"items", readItems(entry, {"name", "schemaname"})},
           {"from_rows", entry["arg_from_previous"].flag()},
           {"success_if", "no_errors"}});
}

static Settings readCountTest(const Step &entry) {
  constexpr std::pair<std::string_view, std::string_view> tests[] = {{"rows_count_different", "different"},
                                                                     {"rows_count_smaller", "smaller"},
                                                                     {"rows_count_smaller_equal", "smallequal"},
                                                                     {"rows_count_greater", "greater"},
                                                                     {"rows_count_greater_equal", "greaterequal"}};
  Settings test{{"is", "equal"}, {"value", entry["limit"].text()}};
  for (const auto &[code, word] : tests)
    if (entry["success_condition"].is(code))
      test.set("is", word);
  return test;
}

/// The rows become result rows, so the compiler must know their columns, as for Table input.
static void keepRowsOfQuery(Step &entry, const Settings &query, const Settings &verdict) {
  const Database database(entry);
  const rt::db::Columns columns =
      database.describe(query["sql"].text(), {}, entry["custom_sql"], query["expands"].flag());
  if (columns.empty())
    entry["custom_sql"].fail("the SQL is not a query that gives columns");
  Call source(entry, "table_input",
              Settings(query).set("connection", database.settings()).set("columns", rt::db::toSettings(columns)));
  const Rows rows = database.output(source, columns);
  source.finish();
  Call(entry, "rows_to_result", {{"columns", shapeOf(rows.columns)}}).input(rows, tableArguments(entry, rows)).finish();
  Call(entry, "count_new_rows", verdict).input(rows).finish();
}

static void lowerEvaluateTable(Step &entry) {
  const bool isCustom = entry["is_custom_sql"].flag();
  Settings settings{{"test", readCountTest(entry)},
                    {"counts_failure", countsFailure(entry)},
                    {"clears_rows", isCustom && entry["clear_result_rows"].flag()}};
  const std::string &sql = entry["custom_sql"].text();
  const bool expands = entry["is_usevars"].flag() && rt::mentionsVariable(sql);
  if (isCustom && sql.empty())
    return failWhenReached(entry, "no SQL is given");
  if (isCustom && entry["add_rows_result"].flag())
    return keepRowsOfQuery(entry, {{"sql", sql}, {"expands", expands}}, settings);
  if (isCustom)
    settings.set("sql", sql).set("expands", expands);
  else
    settings.set("schema", entry["schemaname"].text()).set("table", entry["tablename"].text());
  perform(entry, "count_in_database", settings.set("connection", Database(entry).settings()));
}

static void lowerCheckConnections(Step &entry) {
  Settings checks;
  for (Xml connection : entry["connections"].all("connection")) {
    const Xml unit = connection["waittime"];
    checks.push({{"connection", Database(entry, connection["name"]).settings()},
                 {"hold", connection["waitfor"].text()},
                 {"unit", unit.is("second")   ? 1000
                          : unit.is("minute") ? 60'000
                          : unit.is("hour")   ? 3'600'000
                                              : 1}});
  }
  perform(entry, "check_connections", {{"checks", checks}});
}

KTRC_ENTRY("SQL", lowerSql, ChangesWorld);
KTRC_ENTRY("TABLE_EXISTS", lowerTableExists);
KTRC_ENTRY("COLUMNS_EXIST", lowerColumnsExist);
KTRC_ENTRY("TRUNCATE_TABLES", lowerTruncateTables, ChangesWorld);
KTRC_ENTRY("EVAL_TABLE_CONTENT", lowerEvaluateTable);
KTRC_ENTRY("CHECK_DB_CONNECTIONS", lowerCheckConnections);

} // namespace ktrc::frontend
