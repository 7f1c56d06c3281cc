#include "runtime/db/drivers/driver.h"
#include "runtime/db/session.h"

#include <algorithm>

namespace ktrc::rt::db {

Settings toSettings(const Columns &columns) {
  Settings list = Settings::list();
  for (const Column &column : columns)
    list.push({{"name", column.name},
               {"type", typeName(column.type)},
               {"length", column.length},
               {"precision", column.precision}});
  return list;
}

Columns columnsFrom(const Settings &settings) {
  Columns columns;
  for (const Settings &column : settings.items()) {
    const auto *type = std::ranges::find(typeNames, column["type"].text());
    if (type == std::end(typeNames))
      throw Error("column ", quote(column["name"].text()), " has the unknown type ", quote(column["type"].text()));
    columns.push_back({column["name"].text(), static_cast<Type>(type - typeNames),
                       static_cast<int>(column["length"].integer(-1)),
                       static_cast<int>(column["precision"].integer(-1))});
  }
  return columns;
}

void checkColumns(const Columns &actual, const Settings &compiled) {
  const Columns expected = columnsFrom(compiled);
  const auto [found, wanted] = std::ranges::mismatch(actual, expected);
  if (found == actual.end() && wanted == expected.end())
    return;
  const auto show = [](Columns::const_iterator at, const Columns &all) {
    return at == all.end() ? "missing"
                           : cat(quote(at->name), " ", typeName(at->type), "(", at->length, ", ", at->precision, ")");
  };
  throw Error("the query's columns have changed: column ", found - actual.begin() + 1, " is ", show(found, actual),
              ", but was ", show(wanted, expected),
              " when the program was compiled; build it again, after `ktrc schema` if the file has a snapshot");
}

void checkParameterCount(size_t marks, size_t values) {
  if (marks != values)
    throw Refusal("the statement has ", marks, " parameters, but is given ", values, " values");
}

void refuseZeroByte(Text sql) {
  if (sql.find('\0') != sql.npos)
    throw Refusal("the statement holds a zero byte");
}

Column decimalColumn(std::string name, int digits, int scale) {
  const Type type = scale == 0 ? (digits <= 18 ? Type::Integer : Type::BigNumber)
                               : (digits <= 15 && scale <= 15 ? Type::Number : Type::BigNumber);
  constexpr int largestKept = 125;
  return {std::move(name), type, digits > largestKept ? -1 : digits, scale > largestKept ? -1 : scale};
}

std::unique_ptr<Connection> Connection::open(const Settings &settings, const Variables &variables) {
  static constexpr decltype(&openPostgres) openers[] = {openPostgres, openMySql, openSqlite};
  const Address address(settings, variables);
  const Dialect dialect(settings);
  std::unique_ptr<Connection> connection = openers[static_cast<int>(dialect.product)](address, dialect);
  for (const std::string &statement : dialect.statements(variables.expand(settings["on_connect"].text())))
    connection->execute(statement);
  return connection;
}

void Connection::begin() {
  if (!inTransaction())
    execute("BEGIN");
}

void Connection::commit() {
  if (inTransaction())
    execute("COMMIT");
}

void Connection::rollback() {
  if (inTransaction())
    execute("ROLLBACK");
}

struct Session::Link {
  std::unique_ptr<Connection> connection;
  std::recursive_mutex mutex;
  /// The sessions that have yet to succeed.
  int pending = 0;
};

Session::Session(const Settings &connection, const Site &site) : isShared_(connection["shared"].flag()) {
  if (!isShared_) {
    link_ = std::make_shared<Link>(Connection::open(connection, site.variables()));
    return;
  }
  // One thread makes all the operators of a run, which shares the connections of any run that it is a part of.
  static thread_local std::map<std::string, std::weak_ptr<Link>> links;
  std::weak_ptr<Link> &known = links[site.variables().expand(connection.print())];
  if (!(link_ = known.lock())) {
    known = link_ = std::make_shared<Link>(Connection::open(connection, site.variables()));
    link_->connection->begin();
  }
  ++link_->pending;
}

Session::~Session() = default;

Connection *Session::operator->() const { return link_->connection.get(); }

std::unique_lock<std::recursive_mutex> Session::lock() const { return std::unique_lock(link_->mutex); }

void Session::commit() {
  if (!isShared_)
    link_->connection->commit();
}

void Session::succeed() {
  if (!isShared_ || --link_->pending == 0)
    link_->connection->commit();
}

void Session::fail() noexcept {
  try {
    link_->connection->rollback();
  } catch (const Error &) { // NOLINT(bugprone-empty-catch): closing the connection rolls back too.
  }
}

} // namespace ktrc::rt::db
