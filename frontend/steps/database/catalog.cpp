// The steps that ask what a database holds: Table exists, Column exists and Get table names.
#include "frontend/db/database.h"
#include "frontend/values/convert.h"

namespace ktrc::frontend {

/// `names` are those of a table and perhaps a column.
static void probe(Step &step, Rows rows, std::vector<ExprPtr> names) {
  Call call(step, "table_exists", {{"connection", Database(step).settings()}, {"schema", step["schemaname"].text()}});
  call.input(rows, std::move(names)).output();
  const ExprPtr exists = call.result("exists", Type::Boolean);
  rows = call.carry(0, rows);
  call.finish();
  if (const std::string name = step.bind(step["resultfieldname"].text()); !name.empty())
    rows.append({name, Type::Boolean, {}, exists});
  step.output(rows);
}

static void lowerTableExists(Step &step) {
  const Rows rows = step.input();
  probe(step, rows, {valueAs(step, rows[step["tablenamefield"]], Type::String)});
}

static void lowerColumnExists(Step &step) {
  const Rows rows = step.input();
  const bool isInField = step["istablenameInfield"].flag();
  if (!isInField && step["tablename"].text().empty())
    step["tablename"].fail("no table is given");
  probe(step, rows,
        {isInField ? valueAs(step, rows[step["tablenamefield"]], Type::String) : step.expand(step["tablename"].text()),
         valueAs(step, rows[step["columnnamefield"]], Type::String)});
}

static void lowerGetTableNames(Step &step) {
  const Database database(step);
  if (step["tablenamefieldname"].text().empty())
    step["tablenamefieldname"].fail("the field for the names has no name");
  Settings kinds;
  // In the order of rt::db::ObjectKind.
  for (int kind = 0; const char *tag : {"Catalog", "Schema", "Table", "View", "Procedure", "Synonym"}) {
    if (step[rt::cat("include", tag)].flag())
      kinds.push(kind);
    ++kind;
  }
  if (kinds.items().empty())
    step.xml().fail("the step includes no kind of object");
  const Xml sqlField = step["sqlcreationfieldname"];
  const bool defines = !step.bind(sqlField.text()).empty();
  if (defines && database.dialect().product > rt::db::Product::Oracle)
    step.notSupported(sqlField, "a table's SQL, for this type of database,");

  const bool isDynamic = step["dynamicSchema"].flag();
  Rows rows = isDynamic ? step.input() : step.repeat(1);
  if (rows.unknownLayout)
    return step.output(rows);
  // Older versions misspell the tag.
  const Xml schemaField = step[step["schenameNameField"].text().empty() ? "schemaNameField" : "schenameNameField"];
  Call list(step, "list_objects",
            {{"connection", database.settings()},
             {"kinds", kinds},
             {"qualifies", step["addSchemaInOutput"].flag()},
             {"defines", defines}});
  list.input(rows,
             {isDynamic ? valueAs(step, rows[schemaField], Type::String) : step.expand(step["schemaname"].text())})
      .output();
  std::vector<Column> columns;
  for (const std::string_view tag :
       {"tablenamefieldname", "objecttypefieldname", "issystemobjectfieldname", "sqlcreationfieldname"}) {
    const Type type = tag.starts_with("is") ? Type::Boolean : Type::String;
    columns.push_back({step.bind(step[tag].text()),
                       type,
                       {.length = type == Type::String ? 500 : -1},
                       list.result(std::string(tag), type)});
  }
  rows = list.carry(0, rows);
  list.finish();
  for (const Column &column : columns)
    if (!column.name.empty())
      rows.append(column);
  step.output(rows);
}

KTRC_STEP("TableExists", lowerTableExists, Stateless);
KTRC_STEP("ColumnExists", lowerColumnExists, Stateless);
KTRC_STEP("GetTableNames", lowerGetTableNames, RunsWithoutRows);

} // namespace ktrc::frontend
