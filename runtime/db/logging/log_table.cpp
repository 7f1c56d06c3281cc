#include "runtime/db/logging/log_table.h"

#include "runtime/db/rows/stored_values.h"
#include "runtime/functions/conversions.h"
#include "runtime/time/calendar.h"

#include <algorithm>
#include <cmath>

namespace ktrc::rt::db {

static std::optional<Date> dateOf(const Column &column, Value value) {
  if (value.isNull())
    return std::nullopt;
  if (column.type == Type::Timestamp)
    return fn::timestampToDate(value.timestamp());
  if (column.type != Type::Date && column.type != Type::Integer)
    throw Error("the column ", quote(column.name), " holds no date");
  return value.date();
}

/// The query's first row, which is all null if it gives none.
static std::vector<std::optional<Date>> firstDates(Connection &connection, const std::string &sql,
                                                   std::optional<Text> parameter = {}) {
  const Type type = Type::String;
  const Value value = parameter;
  const std::unique_ptr<Statement> query = connection.prepare(sql, {&type, parameter ? 1UZ : 0UZ});
  const std::unique_ptr<Cursor> cursor = query->stream(&value, 1, false);
  std::vector<std::optional<Date>> dates(query->columns().size());
  Result rows;
  for (std::string chunk; cursor->fetch(chunk);) {
    cursor->decode(chunk, rows);
    for (size_t at = 0; rows.size() > 0 && at < dates.size(); ++at)
      dates[at] = dateOf(query->columns()[at], rows[0][at]);
  }
  return dates;
}

std::optional<Date> latestDate(const Settings &source, const Variables &variables) {
  const std::string table = variables.expand(source["table"].text()), field = variables.expand(source["field"].text());
  try {
    const std::unique_ptr<Connection> connection = Connection::open(source["connection"], variables);
    std::string sql = cat("SELECT MAX(", field, ") FROM ", table);
    // Only a column has a type there.
    if (connection->dialect.product == Product::Sqlite)
      sql = cat("SELECT ", field, " FROM ", table, " ORDER BY 1 DESC LIMIT 1");
    return firstDates(*connection, sql).front();
  } catch (const Error &error) {
    throw Error("cannot read the latest ", field, " in ", table, ": ", error.what());
  }
}

template <class Action>
auto LogTable::use(Action action) const {
  try {
    return action(*Connection::open(settings_["connection"], variables_));
  } catch (const Error &error) {
    throw Error("cannot write the logging table ", table_, ": ", error.what());
  }
}

LogTable::LogTable(const Settings &settings, const Variables &variables)
    : settings_(settings), variables_(variables), dialect_(settings["connection"]),
      schema_(variables.expandFully(settings["schema"].text(), "the logging table's schema")),
      table_(dialect_.table(schema_, variables.expandFully(settings["table"].text(), "the logging table"))),
      identity_(cat(settings["connection"]["name"].text(), " ", table_)) {
  std::vector<std::string> names;
  // Without its table, SQLite would take an unknown name in quotes for a string.
  for (const std::string &field : settings["fields"].keys())
    names.push_back("t." + column(field));
  use([&](Connection &connection) {
    columns_ = connection.prepare(cat("SELECT ", join(names, ", "), " FROM ", table_, " t"))->columns();
  });
}

LogTable::Success LogTable::lastSuccess(const std::string &name) const {
  if (!has("ENDDATE") || !has("STATUS") || !has("NAME"))
    return {};
  const std::string sql = cat("SELECT ", column("ENDDATE"), has("DEPDATE") ? ", " + column("DEPDATE") : "", " FROM ",
                              table_, " WHERE ", column("NAME"), " = ? AND ", column("STATUS"), " = 'end'",
                              has("ERRORS") ? cat(" AND ", column("ERRORS"), " = 0") : "", " ORDER BY ",
                              has("LOG_DATE") ? column("LOG_DATE") + " DESC, " : "", column("ENDDATE"), " DESC");
  const auto dates = use([&](Connection &connection) { return firstDates(connection, sql, name); });
  return {dates.front(), has("DEPDATE") ? dates.back() : std::nullopt};
}

std::vector<Text> LogTable::fieldsOf(const Facts &row) const {
  std::vector<Text> fields;
  for (const auto &[field, fact] : row)
    if (has(field))
      fields.push_back(field);
  return fields;
}

/// PDI's versions have given the column of a flag various types. A log that is too long keeps its last lines.
Fact LogTable::fitted(Text field, const Fact &fact) const {
  const std::vector<std::string> &fields = settings_["fields"].keys();
  const Column &target = columns_[std::ranges::find(fields, field) - fields.begin()];
  if (const bool *flag = std::get_if<bool>(&fact); flag && target.type == Type::String)
    return std::string(target.length == 1 ? (*flag ? "Y" : "N") : (*flag ? "true" : "false"));
  else if (flag && target.type != Type::Boolean)
    return int64_t{*flag};
  if (field != "LOG_FIELD")
    return fact;
  std::string text = std::get<std::string>(fact);
  std::erase(text, '\0');
  if (target.length > 0 && std::ssize(text) > target.length)
    text.erase(0, std::min(text.find('\n', text.size() - target.length - 1), text.size() - 1) + 1);
  return text;
}

void LogTable::execute(Connection &connection, const std::string &sql, const std::vector<Text> &fields,
                       std::span<const Facts> rows) const {
  // In the order of Fact.
  constexpr Type typeOf[] = {Type::Integer, Type::Boolean, Type::Date, Type::String};
  std::vector<Fact> facts;
  for (const Facts &row : rows)
    for (const Text field : fields)
      facts.push_back(fitted(field, row.at(field)));
  std::vector<Type> types;
  std::vector<Value> values;
  for (const Fact &fact : facts) {
    if (types.size() < fields.size())
      types.push_back(typeOf[fact.index()]);
    values.push_back(std::visit(
        []<class T>(const T &value) -> Value {
          if constexpr (std::is_same_v<T, std::string>)
            return value.empty() ? Value() : Value(Text(value));
          else
            return value;
        },
        fact));
  }
  Result result;
  connection.prepare(sql, types)->execute(RowSpan{values.data(), fields.size(), rows.size()}, result);
}

void LogTable::insert(Connection &connection, std::span<const Facts> rows) const {
  const std::vector<Text> fields = fieldsOf(rows.front());
  std::vector<std::string> names, marks(fields.size(), "?");
  for (const Text field : fields)
    names.push_back(column(field));
  if (!fields.empty())
    execute(connection, cat("INSERT INTO ", table_, " (", join(names, ", "), ") VALUES (", join(marks, ", "), ")"),
            fields, rows);
}

void LogTable::insert(std::span<const Facts> rows) const {
  if (!rows.empty())
    use([&](Connection &connection) {
      connection.begin();
      insert(connection, rows);
      connection.commit();
    });
}

static int64_t askInteger(Connection &connection, const std::string &sql) {
  const std::unique_ptr<Statement> query = connection.prepare(sql);
  Result result;
  query->execute(RowSpan(), result);
  return result.size() ? integerOf({query->columns()[0].type, result[0][0]}).value_or(0) : 0;
}

/// Without a sequence or a counter of the user's, the table is locked until the connection commits or closes.
int64_t LogTable::drawBatchId(Connection &connection) const {
  const auto option = [&](Text key) { return variables_.expand(settings_["connection"][key].text()); };
  if (const std::string sequence = option("batch_sequence"); !sequence.empty() && dialect_.hasSequences())
    return askInteger(connection, dialect_.nextValue(dialect_.table(schema_, sequence)));
  if (const std::string sql = option("batch_sql"); !sql.empty()) {
    const auto [suffix, query] = dialect_.generatedKey("*");
    if (query.empty())
      return askInteger(connection, sql + suffix);
    connection.execute(sql);
    return askInteger(connection, query);
  }

  const Product product = dialect_.product;
  if (product == Product::Sqlite)
    connection.execute("BEGIN IMMEDIATE");
  connection.begin();
  if (product == Product::MySql)
    connection.execute(cat("LOCK TABLES ", table_, " WRITE"));
  else if (product == Product::PostgreSql || product == Product::Oracle || product == Product::Db2)
    connection.execute(cat("LOCK TABLE ", table_, " IN EXCLUSIVE MODE"));
  return 1 + askInteger(connection, cat("SELECT MAX(", column("ID_BATCH"), ") FROM ", table_,
                                        product == Product::SqlServer ? " WITH (TABLOCKX, HOLDLOCK)" : ""));
}

int64_t LogTable::insertBatch(Facts row) const {
  return use([&](Connection &connection) {
    const int64_t id = drawBatchId(connection);
    row["ID_BATCH"] = id;
    insert(connection, {&row, 1});
    connection.commit();
    return id;
  });
}

void LogTable::update(Text key, const Facts &row) const {
  std::vector<Text> fields = fieldsOf(row);
  std::erase(fields, key);
  std::vector<std::string> assignments;
  for (const Text field : fields)
    assignments.push_back(column(field) + " = ?");
  fields.push_back(key);
  if (!assignments.empty())
    use([&](Connection &connection) {
      execute(connection, cat("UPDATE ", table_, " SET ", join(assignments, ", "), " WHERE ", column(key), " = ?"),
              fields, {&row, 1});
    });
}

void LogTable::expire(const std::string &name) const {
  constexpr double dayLength = 86'400'000, longest = 100'000;
  const std::string text(trimmed(variables_.expand(settings_["days"].text())));
  char *end = nullptr;
  const double days = std::strtod(text.c_str(), &end);
  if (*end != '\0' || !(days > 0 && days < longest) || !has("LOG_DATE"))
    return;
  const Facts bounds{{"LOG_DATE", Date{currentDate().milliseconds - std::llround(days * dayLength)}}, {"NAME", name}};
  use([&](Connection &connection) {
    execute(connection,
            cat("DELETE FROM ", table_, " WHERE ", column("LOG_DATE"), " < ?",
                has("NAME") ? cat(" AND ", column("NAME"), " = ?") : ""),
            fieldsOf(bounds), {&bounds, 1});
  });
}

} // namespace ktrc::rt::db
