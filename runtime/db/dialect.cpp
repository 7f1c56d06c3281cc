#include "runtime/db/dialect.h"

#include "runtime/db/reserved_words.h"

#include <algorithm>

namespace ktrc::rt::db {

static bool isWordByte(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_' || (c & 0x80); }

static std::string asciiUpper(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), [](char c) { return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c; });
  return result;
}

/// The text between two marks, with each mark in it doubled.
static std::string enclose(std::string_view text, char mark) {
  std::string result(1, mark);
  for (char c : text)
    result.append(c == mark ? 2 : 1, c);
  return result + mark;
}

Dialect::Dialect(const Settings &connection)
    : vendor(findVendor(connection["type"].text())), product(vendor->product),
      protocol(connection["data_source"].flag() ? Protocol::Odbc : vendor->protocol),
      hasBoolean(connection["boolean"].flag()), hasTimestamp(connection["timestamp"].flag()),
      hasWideIntegers(connection["wide_integers"].flag()), quotesAll_(connection["quote_all"].flag()),
      forcesLower_(connection["lower"].flag()), forcesUpper_(connection["upper"].flag()),
      keepsReservedCase_(connection["reserved_case"].flag()), doublesDot_(connection["double_dot"].flag()),
      preferredSchema_(connection["schema"].text()) {}

std::string Dialect::withForcedCase(std::string_view name) const {
  return forcesLower_ ? asciiLower(name) : forcesUpper_ ? asciiUpper(name) : std::string(name);
}

bool Dialect::isReserved(std::string_view name) const {
  // In the order of Product.
  constexpr std::string_view lists[] = {postgresReservedWords,  mysqlReservedWords,  sqliteReservedWords,
                                        sqlServerReservedWords, oracleReservedWords, commonReservedWords,
                                        commonReservedWords};
  const std::string_view list = lists[static_cast<int>(product)];
  return !name.contains(' ') && list.contains(cat(" ", asciiLower(name), " "));
}

std::string Dialect::quote(std::string_view given) const {
  std::string name = withForcedCase(given);
  if (name.empty() || name.contains(quoteMark()))
    return name;
  if (isReserved(name))
    return enclose(keepsReservedCase_ ? name : has(FoldsToLower) ? asciiLower(name) : asciiUpper(name), quoteMark());
  return quotesAll_ || name.find_first_of(" /-+,*(){}[]%@?.") != name.npos ? enclose(name, quoteMark()) : name;
}

std::string Dialect::quoteData(std::string_view name) const {
  const auto isPlain = [](char c) { return isWordByte(c) || c == '$'; };
  if (std::ranges::all_of(name, isPlain))
    return quote(name);
  const bool isQuoted = name.size() > 2 && name[0] == quoteMark() && name.find(quoteMark(), 1) == name.size() - 1;
  return isQuoted ? withForcedCase(name) : enclose(withForcedCase(name), quoteMark());
}

std::string Dialect::quoteExactly(std::string_view name) const { return enclose(name, quoteMark()); }

std::string Dialect::qualify(std::string_view schema, const std::string &quotedName) const {
  if (schema.empty())
    schema = preferredSchema_;
  return schema.empty() ? quotedName : cat(quote(schema), doublesDot_ ? ".." : ".", quotedName);
}

std::string Dialect::literal(std::string_view text) const {
  if ((product != Product::PostgreSql && !has(HasEscapes)) || !text.contains('\\'))
    return enclose(text, '\'');
  std::string escaped;
  for (char c : text)
    escaped.append(c == '\\' ? 2 : 1, c);
  return (product == Product::PostgreSql ? "E" : "") + enclose(escaped, '\'');
}

std::string Dialect::truncate(const std::string &table) const {
  return (has(LacksTruncate) ? "DELETE FROM " : "TRUNCATE TABLE ") + table;
}

std::string_view Dialect::control(Control step) const {
  constexpr std::string_view standard[] = {
      "BEGIN", "COMMIT", "ROLLBACK", "SAVEPOINT ktrc", "ROLLBACK TO SAVEPOINT ktrc", "RELEASE SAVEPOINT ktrc"};
  if (step == Control::Release && (product == Product::SqlServer || product == Product::Oracle))
    return "";
  // SQL Server opens its implicit transaction for BEGIN but not for SAVE, and BEGIN then nests another inside it.
  if (product == Product::SqlServer && step == Control::Save)
    return "IF @@TRANCOUNT = 0 BEGIN BEGIN TRANSACTION IF @@TRANCOUNT = 2 COMMIT TRANSACTION END SAVE TRANSACTION ktrc";
  if (product == Product::SqlServer && step == Control::Undo)
    return "ROLLBACK TRANSACTION ktrc";
  if (product == Product::Db2 && step == Control::Save)
    return "SAVEPOINT ktrc ON ROLLBACK RETAIN CURSORS";
  return standard[static_cast<int>(step)];
}

std::string Dialect::nextValue(const std::string &sequence) const {
  std::string query(vendor->nextValue);
  if (query.empty())
    throw Error("a sequence in a database of type ", vendor->type, " is not supported");
  const size_t at = query.find("'%'");
  return at == query.npos ? query.replace(query.find('%'), 1, sequence) : query.replace(at, 3, literal(sequence));
}

Dialect::GeneratedKey Dialect::generatedKey(const std::string &quotedColumn) const {
  switch (product) {
  case Product::PostgreSql:
    return {" RETURNING " + quotedColumn};
  case Product::MySql:
    return {"", "SELECT CAST(LAST_INSERT_ID() AS SIGNED)"};
  case Product::Sqlite:
    return quotedColumn == "*" ? GeneratedKey{"", "SELECT last_insert_rowid()"}
                               : GeneratedKey{" RETURNING " + quotedColumn};
  case Product::SqlServer:
    return {"; SELECT CAST(SCOPE_IDENTITY() AS bigint)"};
  case Product::Db2:
    return {"", "SELECT CAST(IDENTITY_VAL_LOCAL() AS bigint) FROM SYSIBM.SYSDUMMY1"};
  default:
    throw Error("reading a generated key from a database of type ", vendor->type, " is not supported");
  }
}

std::string Dialect::serialColumns(const std::string &table) const {
  return cat(
      "SELECT quote_ident(attname) FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum) "
      "WHERE attrelid = to_regclass(",
      literal(table), ") AND (attidentity <> '' OR pg_get_expr(adbin, adrelid) LIKE '%nextval(%') ORDER BY attnum");
}

size_t Dialect::skipOpaque(std::string_view sql, size_t at) const {
  const auto after = [&](std::string_view closer, size_t from) {
    const size_t found = sql.find(closer, from);
    return found == sql.npos ? sql.size() : found + closer.size();
  };
  const std::string_view rest = sql.substr(at);
  const char first = rest[0];
  if (rest.starts_with("--") || (first == '#' && product == Product::MySql))
    return after("\n", at);
  if (rest.starts_with("/*"))
    return after("*/", at + 2);
  if (first == '$' && product == Product::PostgreSql && (at == 0 || !isWordByte(sql[at - 1]))) {
    const size_t tagEnd = std::find_if_not(rest.begin() + 1, rest.end(), isWordByte) - rest.begin();
    return rest.substr(tagEnd).starts_with('$') ? after(rest.substr(0, tagEnd + 1), at + tagEnd + 1) : at;
  }
  if (first == '[' && product == Product::SqlServer)
    return after("]", at);
  if (first != '\'' && first != '"' && first != quoteMark())
    return at;
  const bool followsE = at > 0 && (sql[at - 1] | 0x20) == 'e' && (at == 1 || !isWordByte(sql[at - 2]));
  const bool hasEscapes =
      has(HasEscapes) ? first != quoteMark() : first == '\'' && followsE && product == Product::PostgreSql;
  for (size_t next = at + 1; next < sql.size(); ++next) {
    const bool isDoubled = sql[next] == first && next + 1 < sql.size() && sql[next + 1] == first;
    if (isDoubled || (hasEscapes && sql[next] == '\\'))
      ++next;
    else if (sql[next] == first)
      return next + 1;
  }
  return sql.size();
}

std::string Dialect::blankOpaque(std::string_view sql) const {
  std::string code(sql);
  for (size_t at = 0; at < sql.size();) {
    const size_t end = skipOpaque(sql, at);
    // MySQL runs what is in /*! ... */.
    const bool isComment = std::string_view("-/#").find(sql[at]) != sql.npos && !sql.substr(at).starts_with("/*!");
    code.replace(at, end - at, end - at, isComment ? ' ' : '\'');
    at = std::max(end, at + 1);
  }
  return code;
}

std::vector<std::string> Dialect::statements(std::string_view script) const {
  const std::string code = blankOpaque(script);
  std::vector<std::string> result;
  for (std::string_view piece : split(code, ';'))
    if (piece = trimmed(piece); !piece.empty())
      result.emplace_back(script.substr(piece.data() - code.data(), piece.size()));
  return result;
}

std::vector<size_t> Dialect::placeholders(std::string_view sql) const {
  const std::string code = blankOpaque(sql);
  std::vector<size_t> result;
  for (size_t at = 0; (at = code.find('?', at)) != code.npos; ++at)
    result.push_back(at);
  return result;
}

std::vector<std::string> Dialect::words(std::string_view sql) const {
  std::string code = asciiLower(blankOpaque(sql));
  std::ranges::replace_if(code, [](char c) { return !isWordByte(c); }, ' ');
  std::vector<std::string> result;
  for (std::string_view word : split(code, ' '))
    if (!word.empty())
      result.emplace_back(word);
  return result;
}

std::string Dialect::verb(std::string_view sql) const {
  const std::vector<std::string> all = words(sql);
  return all.empty() ? "" : all.front();
}

} // namespace ktrc::rt::db
