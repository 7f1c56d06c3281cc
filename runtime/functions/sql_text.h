#pragma once

#include "runtime/db/dialect.h"
#include "runtime/value/function.h"

namespace ktrc::rt {

/// Settings: those of a connection.
struct SqlDialect : db::Dialect {
  SqlDialect(const Settings &connection, const Site &) : Dialect(connection) {}
};

namespace fn {
KTRC_FUNCTION void sqlLiteral(TextBuilder &out, Text text, const SqlDialect &dialect);
/// The same on one line, as PDI writes it, where the database has escapes.
KTRC_FUNCTION void escapedSqlLiteral(TextBuilder &out, Text text, const SqlDialect &dialect);
} // namespace fn

} // namespace ktrc::rt
