// What a database holds, as its JDBC driver would list it.
#pragma once

#include "runtime/db/connection.h"

namespace ktrc::rt::db {

/// A Key is a column of a table's primary key.
enum class ObjectKind : uint8_t { Catalog, Schema, Table, View, Procedure, Synonym, Key };

struct CatalogQuery {
  ObjectKind kind;
  /// An empty schema stands for all, or where a schema is a database for the current one. The table is for a Key.
  std::string schema, table;
};

struct CatalogEntry {
  std::string schema, name;
};

/// The `CREATE TABLE` that PDI writes for these columns. `keys` are those of the primary key.
std::string createTableSql(const Dialect &dialect, const std::string &table, const Columns &columns,
                           const std::vector<std::string> &keys);

} // namespace ktrc::rt::db
