// What the drivers share: where to connect, how to load a client library, and values as SQL text.
#pragma once

#include "runtime/db/connection.h"
#include "runtime/time/time_zone.h"

namespace ktrc::rt::db {

/// A connection's settings with their variables and secrets resolved.
struct Address {
  Address(const Settings &connection, const Variables &variables);
  std::string option(std::string_view key) const;
  Unreachable unreachable(std::string_view reason) const;

  std::string name, host, port, database, user, password;
  /// The JDBC driver's options.
  NameValues options;
  TimeZone zone;
  /// The compiler is asking, so nothing may be created.
  bool onlyDescribes;

  /// Whether `database` names an ODBC data source.
  bool isDataSource;
  /// What a variable, or else the environment, says about reaching this connection through ODBC.
  struct Override {
    std::string name, value;
  };
  Override odbcString, odbcDriver;
};

std::unique_ptr<Connection> openPostgres(const Address &address, const Dialect &dialect);
std::unique_ptr<Connection> openMySql(const Address &address, const Dialect &dialect);
std::unique_ptr<Connection> openSqlite(const Address &address, const Dialect &dialect);
std::unique_ptr<Connection> openOdbc(const Address &address, const Dialect &dialect);

namespace postgres {
/// The statements that set a new connection's time zone and forms of values.
std::string sessionSetup(const Address &address, const Dialect &dialect);
} // namespace postgres

// Each of these throws a Refusal.
void checkParameterCount(size_t marks, size_t values);
void refuseZeroByte(Text sql);

/// A shared library that stays loaded. Loading it only now spares every other program the cost.
class ClientLibrary {
public:
  ClientLibrary(const char *file, const char *package);
  void *find(const char *symbol) const;

private:
  void *handle_;
};
/// In a subclass of ClientLibrary, a member that stands for the library's function of that name.
#define KTRC_IMPORT(name) decltype(&::name) name = reinterpret_cast<decltype(&::name)>(find(#name))

/// The type and size that PDI gives to an exact numeric column.
Column decimalColumn(std::string name, int digits, int scale);

/// Values in the text forms that the databases have in common.
struct TextCodec {
  /// The result may point into `text`.
  Value read(Text text, const Column &column, TextBuilder &arena) const;
  /// Reads a Text that will not last, or a null.
  Value readCopy(Value cell, const Column &column, TextBuilder &arena) const {
    return cell.isNull() ? cell : read(arena.copy(cell.text()), column, arena);
  }
  /// Appends to the current string. The value is not null.
  void write(Value value, Type type, TextBuilder &out) const;
  /// The same without the time of day.
  void writeDay(Date date, TextBuilder &out) const;

  TimeZone zone;
  /// PostgreSQL's forms: Binaries are in hexadecimal, and times are written with their offset.
  bool isExplicit = false;
};

void appendHex(TextBuilder &out, Text bytes);
/// Appends a cell of PostgreSQL's COPY text format.
void appendEscaped(TextBuilder &out, Text cell);

/// A cursor whose chunks are in the COPY text format.
class TabbedCursor : public Cursor {
public:
  void decode(std::string &chunk, Result &out) const override;

protected:
  static constexpr size_t chunkSize = 256 << 10;
  TabbedCursor(Columns columns, TextCodec codec) : columns_(std::move(columns)), codec_(codec) {}
  /// Adds to a chunk the row whose cells, Texts or nulls, `cellAt` gives.
  template <class CellAt>
  void appendRow(std::string &chunk, CellAt cellAt) {
    row_.clear();
    for (size_t column = 0; column < columns_.size(); ++column) {
      const Value cell = cellAt(column);
      cell.isNull() ? row_.append("\\N") : appendEscaped(row_, cell.text());
      row_.append(column + 1 < columns_.size() ? '\t' : '\n');
    }
    chunk.append(row_.current());
  }

private:
  Columns columns_;
  TextCodec codec_;
  TextBuilder row_;
};

/// Fetches all the chunks now, which frees the connection.
std::unique_ptr<Cursor> prefetched(std::unique_ptr<Cursor> cursor);

} // namespace ktrc::rt::db
