#include "runtime/db/drivers/odbc/catalog.h"

#include "runtime/db/drivers/odbc/buffers.h"

#include <utility>

namespace ktrc::rt::db::odbc {

/// Opens a result whose first columns are a catalog, a schema and a name. A key's column is the fourth.
static SQLRETURN ask(const Handle &statement, const CatalogQuery &query) {
  std::vector<SQLWCHAR> none = toWide(""), all = toWide("%"), given = toWide(query.schema), table = toWide(query.table);
  SQLWCHAR *schema = query.schema.empty() ? nullptr : given.data();
  const auto tables = [&](SQLWCHAR *inCatalog, SQLWCHAR *inSchema, SQLWCHAR *name, Text type) {
    const auto length = [](const SQLWCHAR *text) { return static_cast<SQLSMALLINT>(text ? SQL_NTS : 0); };
    return lib().SQLTablesW(statement, inCatalog, length(inCatalog), inSchema, length(inSchema), name, length(name),
                            toWide(type).data(), SQL_NTS);
  };
  switch (query.kind) {
  case ObjectKind::Catalog:
    return tables(all.data(), none.data(), none.data(), "");
  case ObjectKind::Schema:
    return tables(none.data(), all.data(), none.data(), "");
  case ObjectKind::Table:
    return tables(nullptr, schema, nullptr, "TABLE");
  case ObjectKind::View:
    return tables(nullptr, schema, nullptr, "VIEW");
  case ObjectKind::Synonym:
    return tables(nullptr, schema, nullptr, "SYNONYM");
  case ObjectKind::Procedure:
    return lib().SQLProceduresW(statement, nullptr, 0, nullptr, 0, nullptr, 0);
  case ObjectKind::Key:
    return lib().SQLPrimaryKeysW(statement, nullptr, 0, schema, schema ? SQL_NTS : 0, table.data(), SQL_NTS);
  }
  std::unreachable();
}

std::vector<CatalogEntry> listObjects(const Channel &channel, const CatalogQuery &query) {
  const Handle statement(SQL_HANDLE_STMT, &channel.connection);
  statement.check(ask(statement, query));
  Reader reader(channel, statement);
  Result rows;
  rows.width = reader.columns().size();
  while (reader.fetch(rows)) {
  }
  std::vector<CatalogEntry> entries;
  for (size_t row = 0; row < rows.size(); ++row) {
    const auto cell = [&](size_t column) { return std::string(rows[row][column].textOrEmpty()); };
    switch (query.kind) {
    case ObjectKind::Catalog:
    case ObjectKind::Schema:
      entries.push_back({"", cell(query.kind == ObjectKind::Schema)});
      break;
    case ObjectKind::Procedure: {
      std::vector parts{cell(0), cell(1), cell(2)};
      std::erase(parts, "");
      entries.push_back({"", join(parts, ".")});
      break;
    }
    default:
      entries.push_back({cell(1).empty() ? cell(0) : cell(1), cell(query.kind == ObjectKind::Key ? 3 : 2)});
    }
  }
  return entries;
}

} // namespace ktrc::rt::db::odbc
