#include "runtime/functions/sql_text.h"

namespace ktrc::rt {

void fn::sqlLiteral(TextBuilder &out, Text text, const SqlDialect &dialect) { out.append(dialect.literal(text)); }

void fn::escapedSqlLiteral(TextBuilder &out, Text text, const SqlDialect &dialect) {
  if (dialect.product != db::Product::PostgreSql && dialect.product != db::Product::MySql)
    return sqlLiteral(out, text, dialect);
  out.append(dialect.product == db::Product::PostgreSql ? "E'" : "'");
  constexpr Text special = "'\\\n\r", escapes[] = {"''", "\\\\", "\\n", "\\r"};
  for (const char byte : text)
    if (const size_t at = special.find(byte); at != Text::npos)
      out.append(escapes[at]);
    else
      out.append(byte);
  out.append('\'');
}

} // namespace ktrc::rt
