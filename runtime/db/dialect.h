// The SQL text that differs between databases, and PDI's rules for quoting names.
#pragma once

#include "runtime/base/settings.h"

namespace ktrc::rt::db {

enum class Product : uint8_t { PostgreSql, MySql, Sqlite };

class Dialect {
public:
  /// From a connection's Settings.
  explicit Dialect(const Settings &connection);

  /// As PDI quotes a name from a step's settings: only if it is reserved or odd, and never twice.
  std::string quote(std::string_view name) const;
  /// As `quote` for a name that is data, which can never be read as more than a name.
  std::string quoteData(std::string_view name) const;
  /// The quoted name of a table or sequence. An empty schema is the connection's preferred one, if it has one.
  std::string table(std::string_view schema, std::string_view name) const { return qualify(schema, quote(name)); }
  std::string qualify(std::string_view schema, const std::string &quotedName) const;
  /// A string literal.
  std::string literal(std::string_view text) const;
  std::string truncate(const std::string &table) const;
  /// An expression for a sequence's next value.
  std::string nextValue(const std::string &sequence) const;
  /// A query for the quoted names of the columns that PostgreSQL fills from a sequence.
  std::string serialColumns(const std::string &table) const;

  /// The statements of a script, without their semicolons. Those that are only comments are left out.
  std::vector<std::string> statements(std::string_view script) const;
  /// The offset of each `?` outside quotes and comments.
  std::vector<size_t> placeholders(std::string_view sql) const;
  /// The text with spaces in place of comments, and apostrophes in place of quotations.
  std::string blankOpaque(std::string_view sql) const;
  /// The words outside quotes and comments, in lower case.
  std::vector<std::string> words(std::string_view sql) const;
  /// The first of them, or "".
  std::string verb(std::string_view sql) const;

  Product product;
  bool hasBoolean, hasTimestamp;

private:
  std::string withForcedCase(std::string_view name) const;
  bool isReserved(std::string_view name) const;
  char quoteMark() const { return product == Product::MySql ? '`' : '"'; }
  /// The end of the quotation or comment that starts at `at`, or else `at`.
  size_t skipOpaque(std::string_view sql, size_t at) const;

  bool quotesAll_, forcesLower_, forcesUpper_, keepsReservedCase_;
  std::string preferredSchema_;
};

} // namespace ktrc::rt::db
