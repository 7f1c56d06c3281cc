// The PostgreSQL and MySQL bulk loaders. PDI writes each row as a line of text for the server to split. Here a value
// has the text that it would have in that line, but travels by itself, so delimiters and enclosures have no effect.
#include "frontend/db/database.h"
#include "frontend/steps/database/row_sql.h"
#include "frontend/values/convert.h"

namespace ktrc::frontend {
namespace {

using rt::db::Protocol;

bool isTime(const Column &field) { return field.type == Type::Date || field.type == Type::Timestamp; }

ExprPtr underMask(const Step &step, const Column &field, const char *mask) {
  return convert(step, valueAs(step, field, Type::Date), {.mask = mask}, Type::String);
}

/// A field under lazy conversion goes as the text that was read.
ExprPtr rawText(const Column &field) { return ir::call("null_if_empty", {field.stored}); }

ExprPtr postgresValue(const Step &step, const Database &, const Column &field, Xml mapping) {
  if (const std::string &mask = mapping["date_mask"].text(); isTime(field) && (mask == "DATE" || mask == "DATETIME"))
    return underMask(step, field, mask == "DATE" ? "yyyy-MM-dd" : "yyyy-MM-dd HH:mm:ss.SSS");
  if (field.lazy && field.type != Type::String && field.type != Type::Binary)
    return rawText(field);
  if (isTime(field))
    return valueAs(step, field, Type::String);
  return field.type == Type::Number ? compatibleText(step, field) : valueOf(step, field);
}

ExprPtr mySqlValue(const Step &step, const Database &database, const Column &field, Xml mapping) {
  const auto asks = [&](const char *code, const char *label) {
    return mapping["field_format_ok"].is(code) || mapping["field_format_ok"].is(label);
  };
  if (isTime(field) && asks("DATE", "Format as Date"))
    return underMask(step, field, "yyyy-MM-dd");
  if (isTime(field) && asks("TIMESTAMP", "Format as a timestamp"))
    return underMask(step, field, "yyyy-MM-dd HH:mm:ss");
  const bool isNumeric = field.type == Type::Integer || field.type == Type::Number || field.type == Type::BigNumber;
  if (isNumeric && asks("NUMBER", "Format as Number"))
    return valueOf(step, field);
  if (field.type == Type::Boolean || (field.type == Type::Number && !field.lazy && field.format.length > 0))
    return database.parameter(field);
  if (!isNumeric && field.type != Type::Date)
    return valueOf(step, field);
  if (field.lazy)
    return rawText(field);
  return field.type == Type::Number ? valueOf(step, field) : valueAs(step, field, Type::String);
}

/// `settings` are those of `table_output` that differ between the two.
void load(Step &step, Protocol protocol, decltype(&postgresValue) valueFor, Settings settings) {
  const Database database(step);
  if (database.dialect().protocol != protocol)
    step.notSupported(step["connection"], "this bulk loader, on a connection of another type or through ODBC,");
  if (step["table"].text().empty())
    step["table"].fail("no table is given");
  Rows rows = step.input();
  std::vector<std::string> names;
  std::vector<ExprPtr> values;
  for (const Xml mapping : step.xml().all("mapping")) {
    // The tags say the opposite of what they hold.
    const Xml column = mapping["stream_name"], field = mapping["field_name"];
    names.push_back(column.text());
    values.push_back(valueFor(step, database, rows[field.text().empty() ? column : field], mapping));
  }
  if (names.empty())
    step.xml().fail("the step has no fields to load");

  Settings connection = database.settings();
  if (const std::string other = step.bind(step["dbname_override"].text()); !rt::trimmed(other).empty())
    connection.set("database", rt::trimmed(other));
  Call insert(step, "table_output",
              settings.set("connection", connection)
                  .set("schema", step["schema"].text())
                  .set("table", step["table"].text())
                  .set("columns", names)
                  .set("passes_on", needsRowsBack(step)));
  insert.input(rows, values).output();
  insert.result("refusal", Type::String);
  insert.result("key", Type::Integer);
  const Rows stored = insert.carry(0, rows);
  insert.finish();
  step.output(needsRowsBack(step) ? stored : rows);
}

void lowerPostgresLoader(Step &step) {
  const bool truncates = rt::equalsIgnoringAsciiCase(step.bind(step["load_action"].text()), "truncate");
  load(step, Protocol::Postgres, postgresValue, {{"bulk", "COPY"}, {"commit", "0"}, {"truncates", truncates}});
}

void lowerMySqlLoader(Step &step) {
  load(step, Protocol::MySql, mySqlValue,
       {{"bulk", step["replace"].flag()  ? "REPLACE"
                 : step["ignore"].flag() ? "INSERT IGNORE"
                                         : "INSERT"},
        {"commit", step["bulk_size"].text()}});
}

} // namespace

KTRC_STEP("PGBulkLoader", lowerPostgresLoader, Stateless | ChangesWorld);
KTRC_STEP("MySQLBulkLoader", lowerMySqlLoader, Stateless | ChangesWorld);

} // namespace ktrc::frontend
