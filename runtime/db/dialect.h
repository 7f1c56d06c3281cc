// The SQL text that differs between databases, and PDI's rules for quoting names.
#pragma once

#include "runtime/base/settings.h"
#include "runtime/db/vendors.h"

namespace ktrc::rt::db {

/// A step of a transaction. The last three are of its one savepoint.
enum class Control : uint8_t { Begin, Commit, Rollback, Save, Undo, Release };

class Dialect {
public:
  /// From a connection's Settings.
  explicit Dialect(const Settings &connection);

  /// As PDI quotes a name from a step's settings: only if it is reserved or odd, and never twice.
  std::string quote(std::string_view name) const;
  /// As `quote` for a name that is data, which can never be read as more than a name.
  std::string quoteData(std::string_view name) const;
  /// For a name as the database's catalog spells it.
  std::string quoteExactly(std::string_view name) const;
  /// The quoted name of a table or sequence. An empty schema is the connection's preferred one, if it has one.
  std::string table(std::string_view schema, std::string_view name) const { return qualify(schema, quote(name)); }
  std::string qualify(std::string_view schema, const std::string &quotedName) const;
  /// A string literal.
  std::string literal(std::string_view text) const;
  std::string truncate(const std::string &table) const;
  /// Empty if the step takes no statement.
  std::string_view control(Control step) const;
  bool hasSequences() const { return !vendor->nextValue.empty(); }
  /// A query for a sequence's next value.
  std::string nextValue(const std::string &sequence) const;
  /// How the key that an INSERT generates is read: the statement gives it if it has the `suffix`, or else the `query`
  /// does. It is an Error if the database has neither. The column is `*` if it is not known.
  struct GeneratedKey {
    std::string suffix, query;
  };
  GeneratedKey generatedKey(const std::string &quotedColumn) const;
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

  bool has(VendorTrait trait) const { return vendor->traits & trait; }

  const Vendor *vendor;
  Product product;
  Protocol protocol;
  bool hasBoolean, hasTimestamp;
  /// Whether Oracle's INTEGER, which has 38 digits, is read as a BigNumber.
  bool hasWideIntegers;

private:
  std::string withForcedCase(std::string_view name) const;
  bool isReserved(std::string_view name) const;
  char quoteMark() const { return has(QuotesWithBacktick) ? '`' : '"'; }
  /// The end of the quotation or comment that starts at `at`, or else `at`.
  size_t skipOpaque(std::string_view sql, size_t at) const;

  bool quotesAll_, forcesLower_, forcesUpper_, keepsReservedCase_, doublesDot_;
  std::string preferredSchema_;
};

} // namespace ktrc::rt::db
