// The entries that use a database, which the setting `connection` names. Each statement commits by itself.
#include "runtime/db/connection.h"
#include "runtime/io/charset.h"
#include "runtime/io/input_file.h"
#include "runtime/job/item_entry.h"
#include "runtime/job/pause.h"
#include "runtime/job/script_text.h"
#include "runtime/job/threshold.h"
#include "runtime/value/big_number.h"

#include <atomic>

namespace ktrc::rt {
namespace {

class DatabaseEntry : public ItemEntry {
public:
  explicit DatabaseEntry(const OperatorSetup &setup)
      : ItemEntry(setup), connection(db::Connection::open(settings["connection"], site.variables())) {}

protected:
  /// From the settings `schema` and `table`.
  std::string table() const {
    if (expanded("table").empty())
      throw Error("no table is given");
    return connection->dialect.table(expanded("schema"), expanded("table"));
  }
  std::string withVariables(const std::string &sql) const {
    return settings["expands"].flag() ? site.variables().expand(sql) : sql;
  }
  bool canRead(const std::string &columns, const std::string &table) const {
    try {
      connection->execute(cat("SELECT ", columns, " FROM ", table, " WHERE 1 = 0"));
      return true;
    } catch (const db::Refusal &) {
      return false;
    }
  }

  const std::unique_ptr<db::Connection> connection;
};

/// `run_script`: runs `sql`, or the `file` in its `encoding`; as one statement if it is `single`.
class RunScript : public DatabaseEntry {
public:
  using DatabaseEntry::DatabaseEntry;

  void run() override {
    const std::string script = withVariables(settings["file"].isMissing() ? settings["sql"].text() : readScript());
    if (trimmed(script).empty())
      return;
    const db::Dialect &dialect = connection->dialect;
    size_t number = 0;
    for (const std::string &statement : settings["single"].flag() ? std::vector{script} : dialect.statements(script))
      try {
        ++number;
        connection->execute(statement);
      } catch (const db::Refusal &refusal) {
        throw Error("the database refuses statement ", number, " (", dialect.verb(statement), "): ", refusal.what());
      }
  }

private:
  std::string readScript() const {
    const std::string name = expanded("file"), bytes = InputFile(name).readAll();
    const ByteOrderMark mark = findByteOrderMark(bytes).value_or(ByteOrderMark{"", settings["encoding"].text()});
    try {
      return withUnixLines(Charset(mark.charset).decode(Text(bytes).substr(mark.bytes.size())));
    } catch (const Error &error) {
      throw Error("cannot read ", quote(name), ": ", error.what());
    }
  }
};

/// `has_table`: whether the table can be read.
class HasTable : public DatabaseEntry {
public:
  using DatabaseEntry::DatabaseEntry;

  void run() override { result().succeeded = canRead("1", table()); }
};

/// `has_columns`: each item is a column that the table must have.
class HasColumns : public DatabaseEntry {
public:
  using DatabaseEntry::DatabaseEntry;

  void run() override {
    if (!canRead("1", table()))
      throw Error("there is no table ", table());
    forEachItem(1, [&](const Item &item) {
      // Without its table, SQLite would take an unknown name in quotes for a string.
      if (!canRead("t." + connection->dialect.quote(item[0]), table() + " t"))
        throw Error("the table ", table(), " has no column ", quote(item[0]));
      ++done;
    });
    result().lines.written = done;
    conclude();
  }
};

/// `truncate_tables`: each item is a table and its schema.
class TruncateTables : public DatabaseEntry {
public:
  using DatabaseEntry::DatabaseEntry;

  void run() override {
    const db::Dialect &dialect = connection->dialect;
    forEachItem(2, [&](const Item &item) {
      if (item[0].empty())
        return site.warn("the name of a table is empty");
      const std::string name =
          settings["from_rows"].flag()
              ? dialect.qualify(item[1].empty() ? "" : dialect.quoteData(item[1]), dialect.quoteData(item[0]))
              : dialect.table(item[1], item[0]);
      try {
        connection->execute(dialect.truncate(name));
      } catch (const db::Refusal &refusal) {
        throw Error("cannot empty the table ", name, ": ", refusal.what());
      }
      ++done;
    });
    result().lines.deleted = done;
    conclude();
  }
};

/// Sets the result by the settings `test` and `counts_failure`.
void judgeCount(int64_t count, const Settings &settings, const Site &site) {
  Result &result = site.context().invocation.result;
  const auto read = [](Text text) { return static_cast<double>(toInteger(text).value_or(0)); };
  result.lines.read = count;
  if (!meetsThreshold(static_cast<double>(count), settings["test"], site.variables(), read))
    result.fail(settings["counts_failure"].flag());
}

/// `count_in_database`: judges the number of rows of the table, or of the query `sql`. With `clears_rows`, the result
/// rows go.
class CountInDatabase : public DatabaseEntry {
public:
  using DatabaseEntry::DatabaseEntry;

  void run() override {
    if (settings["clears_rows"].flag())
      result().rows.clear();
    try {
      judgeCount(settings["sql"].isMissing() ? countTable() : countQuery(), settings, site);
    } catch (const db::Refusal &refusal) {
      throw Error("the database refuses the query: ", refusal.what());
    }
  }

private:
  int64_t countTable() const {
    db::Result rows;
    const std::unique_ptr<db::Statement> query = connection->prepare("SELECT count(*) FROM " + table());
    query->execute(nullptr, rows);
    const Value count = rows[0][0];
    switch (query->columns().front().type) {
    case Type::Integer:
      return count.integer();
    case Type::Number:
      return static_cast<int64_t>(count.number());
    case Type::BigNumber:
      return static_cast<int64_t>(big::toNumber(count.bigNumber()));
    default:
      return toInteger(count.text()).value_or(0);
    }
  }

  int64_t countQuery() const { return connection->execute(withVariables(settings["sql"].text())); }
};

/// `count_new_rows`: judges the number of rows of its input, which `rows_to_result` takes too. Unless it `clears_rows`,
/// the earlier result rows stay before them.
class CountNewRows : public Entry {
public:
  using Entry::Entry;

  void consume(const Task &, size_t, const Batch &rows) override { count_ += static_cast<int64_t>(rows.size()); }
  void run() override { judgeCount(count_, settings, site); }
  void commit() override {
    if (!settings["clears_rows"].flag())
      result().rows.insert(result().rows.begin(), previous().rows.begin(), previous().rows.end());
  }

private:
  std::atomic<int64_t> count_ = 0;
};

/// `check_connections`: opens each of the `checks`, a list of {connection, hold, unit}, and holds it for so many times
/// `unit` milliseconds.
class CheckConnections : public ItemEntry {
public:
  using ItemEntry::ItemEntry;

  void run() override {
    for (const Settings &check : settings["checks"].items())
      attempt([&] {
        const auto connection = db::Connection::open(check["connection"], site.variables());
        const int64_t count = toInteger(site.variables().expand(check["hold"].text())).value_or(0);
        pauseFor(job(), std::clamp<int64_t>(count, 0, INT32_MAX) * check["unit"].integer());
      });
    conclude();
  }
};

} // namespace
KTRC_OPERATOR(run_script, RunScript)
KTRC_OPERATOR(has_table, HasTable)
KTRC_OPERATOR(has_columns, HasColumns)
KTRC_OPERATOR(truncate_tables, TruncateTables)
KTRC_OPERATOR(count_in_database, CountInDatabase)
KTRC_OPERATOR(count_new_rows, CountNewRows)
KTRC_OPERATOR(check_connections, CheckConnections)
} // namespace ktrc::rt
