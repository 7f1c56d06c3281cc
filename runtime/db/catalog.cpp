#include "runtime/db/catalog.h"

namespace ktrc::rt::db {

// Each query gives a schema and a name. An empty one stands for a kind of object that the database does not have.

static std::string postgresQuery(const CatalogQuery &query, const Dialect &dialect) {
  const std::string relations =
      cat(" FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname !~ '^pg_' AND nspname <> "
          "'information_schema'",
          query.schema.empty() ? "" : " AND nspname LIKE " + dialect.literal(query.schema));
  switch (query.kind) {
  case ObjectKind::Catalog:
    return "SELECT '', current_database()::text";
  case ObjectKind::Schema:
    return "SELECT '', nspname::text FROM pg_namespace WHERE nspname !~ '^pg_(toast|temp_)' ORDER BY nspname";
  case ObjectKind::Table:
  case ObjectKind::View:
    return cat("SELECT nspname::text, relname::text", relations, " AND relkind ",
               query.kind == ObjectKind::Table ? "IN ('r', 'p')" : "= 'v'", " ORDER BY nspname, relname");
  case ObjectKind::Procedure:
    return "SELECT '', proname::text FROM pg_proc WHERE pg_get_userbyid(proowner) = session_user ORDER BY proname";
  case ObjectKind::Key:
    return cat("SELECT '', attname::text FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY "
               "(indkey) WHERE indisprimary AND indrelid IN (SELECT c.oid",
               relations, " AND relname = ", dialect.literal(query.table), ") ORDER BY array_position(indkey, attnum)");
  default:
    return "";
  }
}

static std::string mySqlQuery(const CatalogQuery &query, const Dialect &dialect) {
  const std::string schema = query.schema.empty() ? "database()" : dialect.literal(query.schema);
  switch (query.kind) {
  case ObjectKind::Catalog:
    return "SELECT '', schema_name FROM information_schema.schemata ORDER BY 2";
  case ObjectKind::Table:
  case ObjectKind::View:
    return cat("SELECT table_schema, table_name FROM information_schema.tables WHERE table_schema = ", schema,
               " AND table_type ",
               query.kind == ObjectKind::Table ? "IN ('BASE TABLE', 'SYSTEM VERSIONED')" : "= 'VIEW'", " ORDER BY 2");
  case ObjectKind::Procedure:
    return "SELECT '', concat(routine_schema, '.', routine_name) FROM information_schema.routines WHERE routine_schema "
           "= database() ORDER BY 2";
  case ObjectKind::Key:
    return cat("SELECT '', column_name FROM information_schema.key_column_usage WHERE constraint_name = 'PRIMARY' AND "
               "table_schema = ",
               schema, " AND table_name = ", dialect.literal(query.table), " ORDER BY ordinal_position");
  default:
    return "";
  }
}

static std::string sqliteQuery(const CatalogQuery &query, const Dialect &dialect) {
  if (query.kind == ObjectKind::Key)
    return cat("SELECT '', name FROM pragma_table_info(", dialect.literal(query.table), ") WHERE pk > 0 ORDER BY pk");
  if (query.kind != ObjectKind::Table && query.kind != ObjectKind::View)
    return "";
  return cat("SELECT '', name FROM sqlite_master WHERE name NOT GLOB 'sqlite_*' AND type = ",
             query.kind == ObjectKind::Table ? "'table'" : "'view'", " ORDER BY name");
}

std::vector<CatalogEntry> Connection::list(const CatalogQuery &query) {
  const std::string sql = dialect.product == Product::PostgreSql ? postgresQuery(query, dialect)
                          : dialect.product == Product::MySql    ? mySqlQuery(query, dialect)
                                                                 : sqliteQuery(query, dialect);
  Result rows;
  if (!sql.empty())
    prepare(sql)->execute(RowSpan(), rows);
  std::vector<CatalogEntry> entries;
  entries.reserve(rows.size());
  for (size_t row = 0; row < rows.size(); ++row)
    entries.push_back({std::string(rows[row][0].textOrEmpty()), std::string(rows[row][1].textOrEmpty())});
  return entries;
}

} // namespace ktrc::rt::db
