// The column types that PDI chooses for each database.
#include "runtime/db/catalog.h"

namespace ktrc::rt::db {

/// The length that PDI gives to a text without a limit.
constexpr int unlimited = 9'999'999;

static std::string sized(Text type, int length, int precision = 0) {
  return cat(type, "(", length, precision > 0 ? cat(", ", precision) : "", ")");
}

static std::string numberType(Product product, const Column &column) {
  const int length = column.length, precision = column.type == Type::Integer ? 0 : column.precision;
  switch (product) {
  case Product::PostgreSql:
    if (length <= 0 || precision < 0)
      return precision == 0 ? "BIGINT" : "DOUBLE PRECISION";
    if (precision > 0 || length > 18)
      return cat("NUMERIC(", length + precision, ", ", precision, ")");
    return length > 9 ? "BIGINT" : length > 4 ? "INTEGER" : "SMALLINT";
  case Product::MySql:
    if (precision >= 0 && length > (precision == 0 ? 18 : 15))
      return sized("DECIMAL", length, precision);
    return precision != 0 ? "DOUBLE" : length > 9 || length <= 0 ? "BIGINT" : "INT";
  case Product::SqlServer:
    if (precision == 0 ? length > 18 : precision > 0 && length > 0)
      return cat("DECIMAL(", length, ",", precision, ")");
    return precision != 0 ? "FLOAT(53)" : length > 9 || length <= 0 ? "BIGINT" : "INT";
  case Product::Oracle:
    return column.type == Type::Integer ? "INTEGER" : length > 0 ? sized("NUMBER", length, precision) : "NUMBER";
  default:
    return precision != 0 || length < 0 || length > 18 ? "NUMERIC" : "INTEGER";
  }
}

static std::string textType(Product product, int length) {
  if (length <= 0)
    return product == Product::Oracle ? "CLOB" : "TEXT";
  switch (product) {
  case Product::PostgreSql:
    return length >= unlimited ? "TEXT" : sized("VARCHAR", length);
  case Product::MySql:
    return length >= 1 << 24  ? "LONGTEXT"
           : length >= 65'536 ? "MEDIUMTEXT"
           : length >= 256    ? "TEXT"
                              : sized(length == 1 ? "CHAR" : "VARCHAR", length);
  case Product::SqlServer:
    return length >= 8000 ? "TEXT" : sized("VARCHAR", length);
  case Product::Oracle:
    return length > 2000 ? "CLOB" : sized(length == 1 ? "CHAR" : "VARCHAR2", length);
  default:
    return "TEXT";
  }
}

static std::string columnType(const Dialect &dialect, const Column &column, bool isKey) {
  struct Names {
    Text time, flag, bytes, key;
  };
  // In the order of Product.
  constexpr Names all[] = {{"TIMESTAMP", "BOOLEAN", "BYTEA", "BIGSERIAL"},
                           {"DATETIME", "BOOLEAN", "LONGBLOB", "BIGINT NOT NULL"},
                           {"DATETIME", "CHAR(1)", "BLOB", "INTEGER"},
                           {"DATETIME", "BIT", "VARBINARY(MAX)", "BIGINT"},
                           {"DATE", "CHAR(1)", "BLOB", ""}};
  const Names &names = all[static_cast<int>(dialect.product)];
  switch (column.type) {
  case Type::String:
    return textType(dialect.product, column.length);
  case Type::Binary:
    return std::string(names.bytes);
  case Type::Boolean:
    return std::string(dialect.hasBoolean ? names.flag : "CHAR(1)");
  case Type::Timestamp:
    return std::string(dialect.product == Product::Oracle ? "TIMESTAMP" : names.time);
  case Type::Date:
    return std::string(names.time);
  default:
    return isKey && !names.key.empty() ? std::string(names.key) : numberType(dialect.product, column);
  }
}

std::string createTableSql(const Dialect &dialect, const std::string &table, const Columns &columns,
                           const std::vector<std::string> &keys) {
  std::vector<std::string> lines, quotedKeys;
  for (const Column &column : columns)
    lines.push_back(cat(dialect.quoteData(column.name), " ",
                        columnType(dialect, column, keys.size() == 1 && keys[0] == column.name)));
  quotedKeys.reserve(keys.size());
  for (const std::string &key : keys)
    quotedKeys.push_back(dialect.quoteData(key));
  if (!keys.empty())
    lines.push_back(cat("PRIMARY KEY (", join(quotedKeys, ", "), ")"));
  return cat("CREATE TABLE ", table, "\n(\n  ", join(lines, "\n, "), "\n)\n;");
}

} // namespace ktrc::rt::db
