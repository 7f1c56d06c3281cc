#include "runtime/db/drivers/driver.h"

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

void Statement::expect(const Settings &compiled) {
  const Columns &actual = columns_, expected = columnsFrom(compiled);
  for (const size_t index : untyped_)
    if (index < expected.size() && expected[index].name == actual[index].name)
      columns_[index] = expected[index];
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
  if (sql.contains('\0'))
    throw Refusal("the statement holds a zero byte");
}

Column decimalColumn(std::string name, int digits, int scale) {
  const Type type = scale == 0 ? (digits <= 18 ? Type::Integer : Type::BigNumber)
                               : (digits <= 15 && scale <= 15 ? Type::Number : Type::BigNumber);
  constexpr int largestKept = 125;
  return {std::move(name), type, digits > largestKept ? -1 : digits, scale > largestKept ? -1 : scale};
}

std::unique_ptr<Connection> Connection::open(const Settings &settings, const Variables &variables) {
  static constexpr decltype(&openPostgres) openers[] = {openPostgres, openMySql, openSqlite, openOdbc};
  const Address address(settings, variables);
  const Dialect dialect(settings);
  std::unique_ptr<Connection> connection = openers[static_cast<int>(dialect.protocol)](address, dialect);
  for (const std::string &statement : dialect.statements(variables.expand(settings["on_connect"].text())))
    connection->execute(statement);
  return connection;
}

void Connection::control(Control step) {
  if (const Text sql = dialect.control(step); !sql.empty())
    execute(std::string(sql));
}

void Connection::begin() {
  if (!inTransaction())
    control(Control::Begin);
}

void Connection::commit() {
  if (inTransaction())
    control(Control::Commit);
}

void Connection::rollback() {
  if (inTransaction())
    control(Control::Rollback);
}

} // namespace ktrc::rt::db
