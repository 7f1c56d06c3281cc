// SQL file output. Its connection gives the dialect, and is never opened.
#include "frontend/db/database.h"
#include "frontend/files/encoding.h"
#include "frontend/files/output_file.h"
#include "frontend/steps/flow/flow.h"
#include "frontend/steps/output/write_text.h"
#include "frontend/values/convert.h"
#include "frontend/values/dates.h"
#include "runtime/db/catalog.h"

namespace ktrc::frontend {
namespace {

using rt::cat;

/// Under its own mask, unless that would write more than a number.
ExprPtr numberText(const Step &step, const Column &column) {
  ExprPtr value = valueOf(step, column);
  Format format = column.format;
  if (numberMask(step, column.type, format).find_first_not_of("#0.;- ") != std::string::npos)
    format = defaultFormat(step, column.type);
  format.decimal = ".";
  format.grouping.clear();
  if (column.type == Type::Number)
    value = ir::coalesce(ir::call("null_unless_finite", {value}),
                         failUnlessNull(value, Type::Number, "SQL has no literal for a number that is not finite"));
  return formatNumeric(step, value, format);
}

/// Oracle would read a bare text by the session's format.
ExprPtr oracleTime(const Step &step, const Column &column) {
  const bool isDate = column.type == Type::Date;
  const Format format{.mask = isDate ? "yyyy/MM/dd HH:mm:ss" : "yyyy/MM/dd HH:mm:ss.SSSSSSSSS"};
  return ir::with(valueOf(step, column), [&](const ExprPtr &time) {
    return ir::ifElse(ir::isNull(time), ir::null(Type::String),
                      ir::concat({ir::string(isDate ? "TO_DATE('" : "TO_TIMESTAMP('"), formatDate(step, time, format),
                                  ir::string(cat("', 'YYYY/MM/DD HH24:MI:SS", isDate ? "" : ".FF9", "')"))}));
  });
}

ExprPtr literalOf(const Step &step, const Database &database, const Column &column) {
  if (column.type == Type::Binary)
    step.notSupported(step["name"], cat("writing the Binary field ", rt::quote(column.name), " as SQL"));
  if (isNumeric(column.type))
    return numberText(step, column);
  const std::string &dateMask = step["dateformat"].text();
  const bool isTime = column.type == Type::Date || column.type == Type::Timestamp;
  if (isTime && database.dialect().product == rt::db::Product::Oracle &&
      (dateMask.empty() || column.type == Type::Timestamp))
    return oracleTime(step, column);
  const ExprPtr text = column.type == Type::Date && !dateMask.empty()
                           ? formatDate(step, valueOf(step, column), {.mask = dateMask})
                           : convert(step, valueOrNull(step, column), column.format, Type::String);
  return ir::call(isTime ? "sql_literal" : "escaped_sql_literal", {text, ir::options(database.settings())});
}

/// The statements before the first row's.
std::string preamble(const Step &step, const Database &database, const std::string &table, const Rows &rows) {
  const rt::db::Dialect &dialect = database.dialect();
  const std::string emptying = step["truncate"].flag() ? dialect.truncate(table) + ";\n\n" : "";
  if (!step["create"].flag())
    return emptying;
  if (dialect.product > rt::db::Product::Oracle)
    step.notSupported(step["create"], "CREATE TABLE for this database");
  rt::db::Columns columns;
  for (const Column &column : rows.columns)
    columns.push_back({column.name, column.type, column.format.length, column.format.precision});
  return cat(rt::db::createTableSql(dialect, table, columns, {}), "\n\n", emptying);
}

Settings readWriterSettings(const Step &step) {
  const Xml file = step["file"];
  if (file["name"].text().empty())
    file["name"].fail("the output file has no name");
  Settings target = readOutputFile(step, file);
  // This step ignores "include partition number".
  target.set("suffix", file["split"].flag() ? cat("_", step.origin()->copy) : "");
  Settings settings{{"file", target},
                    {"encoding", readEncoding(step, step["encoding"])},
                    {"opens_at_start", !file["DoNotOpenNewFileInit"].flag()}};
  if (const int64_t rows = file["splitevery"].integer(0); rows > 0)
    settings.set("split", rows).set("first_is_short", rows > 1).set("numbers", {{"from", 0}});
  return settings;
}

void lowerSqlFileOutput(Step &step) {
  const Database database(step);
  const std::string table = database.table(step["schema"], step["table"]);
  Rows rows = step.input();

  std::vector<std::string> names;
  std::vector<ExprPtr> pieces(1);
  Assignments literals;
  for (const Column &column : rows.columns) {
    names.push_back(database.quote(column.name));
    const ExprPtr literal = ir::coalesce(ir::blame(literalOf(step, database, column), column.name), ir::string("null"));
    pieces.push_back(ir::string(names.size() > 1 ? "," : ""));
    pieces.push_back(step.hasErrorHop() ? literals.define(column.name, literal) : literal);
  }
  pieces[0] = ir::string(cat("INSERT INTO ", table, "(", rt::join(names, ", "), ") VALUES ("));
  pieces.push_back(ir::string(step["StartNewLine"].flag() ? ");\n" : ");"));
  if (step.hasErrorHop())
    step.applyOrReject(rows, std::move(literals), "SFO001", ir::null(Type::String));
  // It is no header, which each part of a split file would get.
  if (const std::string first = preamble(step, database, table, rows); !first.empty())
    pieces.insert(pieces.begin(),
                  ir::ifElse(isBelow(step.number(rows), ir::integer(1)), ir::string(first), ir::string("")));
  step.output(writeText(step, rows, readWriterSettings(step), std::move(pieces)));
}

} // namespace

KTRC_STEP("SQLFileOutput", lowerSqlFileOutput, RunsWithoutRows);

} // namespace ktrc::frontend
