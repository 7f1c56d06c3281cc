// PDI's types of database: how each is reached, and where its SQL departs from the standard.
#pragma once

#include <cstdint>
#include <string_view>

namespace ktrc::rt::db {

/// Whose SQL and catalog a database has.
enum class Product : uint8_t { PostgreSql, MySql, Sqlite, SqlServer, Oracle, Db2, Other };
enum class Protocol : uint8_t { Postgres, MySql, Sqlite, Odbc };

enum VendorTrait : uint8_t {
  /// A table is emptied with DELETE.
  LacksTruncate = 1,
  HasLimit = 2,
  /// A reserved word whose case is not preserved goes into lower case.
  FoldsToLower = 4,
  /// A dimension whose keys the database generates has its unknown member at 1, not 0.
  UnknownKeyIsOne = 8,
  /// An INSERT may not give a value for a generated key.
  RefusesGivenKeys = 16,
  QuotesWithBacktick = 32,
  /// In a string literal, a backslash starts an escape.
  HasEscapes = 64,
};

struct Vendor {
  /// PDI's name for it, and what follows `jdbc:` in a URL.
  std::string_view type, scheme;
  Product product = Product::Other;
  Protocol protocol = Protocol::Odbc;
  int port = 0;
  unsigned traits = 0;
  /// The query for a sequence's next value, if it has sequences. `%` stands for the name, and `'%'` for it as a
  /// literal.
  std::string_view nextValue;
  /// A part of the name of its ODBC driver, and that driver's keywords for the host, the port and the database.
  /// Without these a connection needs a data source or a connection string.
  std::string_view driver, hostKey, portKey, databaseKey;
};

/// Null if the type is unknown. GENERIC has no peculiarities.
const Vendor *findVendor(std::string_view type);
/// Null if the URL's scheme is unknown.
const Vendor *vendorOfUrl(std::string_view url);

} // namespace ktrc::rt::db
