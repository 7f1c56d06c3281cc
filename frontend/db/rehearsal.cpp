#include "frontend/db/rehearsal.h"

#include <algorithm>

namespace ktrc::frontend {
namespace {

using rt::cat;
using rt::db::Connection;
using rt::db::Dialect;
using rt::db::Product;

/// A statement that defines what a query could read: VERB [MODIFIERS] KIND [IF [NOT] EXISTS] NAME BODY.
class Definition {
public:
  Definition(const Dialect &dialect, const std::string &sql)
      : sql_(sql), code_(rt::asciiLower(dialect.blankOpaque(sql))) {
    verb = take({"create", "alter", "drop"});
    while (!take({"or", "replace", "global", "local", "temp", "temporary", "unlogged"}).empty()) {
    }
    isMaterialized = !take({"materialized"}).empty();
    kind = take({"table", "view", "schema", "type", "domain", "sequence", "function", "extension"});
    isConditional = !take({"if"}).empty();
    while (!take({"not", "exists", "only"}).empty()) {
    }
    const size_t start = std::min(code_.find_first_not_of(spaces, at_), code_.size());
    at_ = std::min(code_.find_first_of(" \t\r\n(,", start), code_.size());
    name = sql.substr(start, at_ - start);
  }

  explicit operator bool() const { return !verb.empty() && !kind.empty() && !name.empty(); }
  const std::string &sql() const { return sql_; }
  std::string head() const { return sql_.substr(0, at_); }
  /// The name without its schema.
  std::string ownName() const { return name.substr(name.rfind('.') + 1); }
  bool mayBeNamedIn(const std::string &query) const {
    std::string bare = rt::asciiLower(ownName());
    std::erase_if(bare, [](char c) { return c == '"' || c == '`'; });
    return rt::asciiLower(query).find(bare) != std::string::npos;
  }

  /// What follows the name, apart from the query that would fill the table, if there is one.
  struct Body {
    std::string layout, query;
  };
  Body body() {
    const size_t start = at_;
    size_t opened = 0;
    for (int depth = 0; at_ < code_.size();) {
      const size_t word = at_;
      if (depth == 0 && !take({"as"}).empty())
        return withQuery(start, word, at_);
      // MySQL needs no AS.
      if (!take({"select"}).empty() || (depth == 0 && !take({"values"}).empty()))
        return withQuery(start, depth ? opened : word, depth ? opened : word);
      if (code_[at_] == '(' && depth++ == 0)
        opened = at_;
      depth -= code_[at_] == ')';
      at_ = std::max(endOfWord(at_), at_ + 1);
    }
    at_ = start;
    return {sql_.substr(start)};
  }

  std::string verb, kind, name;
  bool isMaterialized, isConditional;

private:
  static constexpr const char *spaces = " \t\r\n";

  size_t endOfWord(size_t start) const {
    const auto isLetter = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '$' || c > 127; };
    return std::find_if_not(code_.begin() + static_cast<ptrdiff_t>(start), code_.end(), isLetter) - code_.begin();
  }

  /// Passes over the next word if it is one of these, and gives it.
  std::string take(std::initializer_list<std::string_view> words) {
    const size_t start = std::min(code_.find_first_not_of(spaces, at_), code_.size());
    std::string word = code_.substr(start, endOfWord(start) - start);
    if (!std::ranges::contains(words, word))
      return "";
    at_ = start + word.size();
    return word;
  }

  Body withQuery(size_t start, size_t end, size_t query) {
    at_ = std::min(code_.rfind("with"), code_.size());
    const size_t clause = at_;
    take({"with"});
    take({"no"});
    const size_t queryEnd = !take({"data"}).empty() && at_ == code_.size() ? clause : code_.size();
    at_ = start;
    return {sql_.substr(start, end - start), sql_.substr(query, queryEnd - query)};
  }

  std::string sql_, code_;
  size_t at_ = 0;
};

/// Whether the statement only changes how this connection reads names and values.
bool isSetting(const std::vector<std::string> &words) {
  const auto has = [&](const char *word) { return std::ranges::contains(words, word); };
  if (words.size() < 2)
    return false;
  if (words[0] == "set")
    return std::ranges::none_of(
        std::initializer_list{"global", "persist", "password", "default", "statement", "select", "next", "nextval"},
        has);
  return words[0] == "use" || words[0] == "attach" || (words[0] == "alter" && words[1] == "session") ||
         (words[0] == "select" && has("set_config") && !has("from"));
}

/// Whether the database takes the statement.
bool accepts(Connection &connection, const std::string &sql) {
  if (connection.inTransaction())
    return !connection.attempt([&] { connection.execute(sql); });
  try {
    connection.execute(sql);
    return true;
  } catch (const rt::db::Refusal &) {
    return false;
  }
}

/// In a transaction that is never committed.
void rehearseInTransaction(Connection &connection, Definition &definition, size_t number) {
  const bool isPostgres = connection.dialect.product == Product::PostgreSql;
  if (!connection.inTransaction()) {
    connection.begin();
    // Others queue behind a statement that waits for a table.
    if (isPostgres)
      connection.execute("SET LOCAL lock_timeout = '2s'");
  }
  const std::string head = definition.head();
  if (definition.verb == "create" && (definition.kind == "table" || definition.isMaterialized)) {
    const auto [layout, query] = definition.body();
    accepts(connection, cat(head, layout, query.empty() ? "" : cat(" AS SELECT * FROM (", query, "\n) q LIMIT 0")));
  } else if (definition.verb != "alter" || definition.kind == "view" || definition.kind == "schema" || !isPostgres) {
    accepts(connection, definition.sql());
  } else if (definition.kind == "table") {
    // A new default or type is computed for each row, and may draw from a sequence. An empty twin has none.
    const std::string aside = cat("ktrc_aside_", number), &name = definition.name;
    const std::string schema = name.substr(0, name.size() - definition.ownName().size());
    accepts(connection, cat("ALTER TABLE ", name, " RENAME TO ", aside, "; CREATE TABLE ", name, " (LIKE ", schema,
                            aside, " INCLUDING CONSTRAINTS); ", definition.sql()));
  }
}

/// A type of MySQL that is described as the column is.
std::string mySqlType(const rt::db::Column &column) {
  const int length = column.length;
  const std::string decimal = cat("decimal(", length, ", ", column.precision, ")");
  switch (column.type) {
  case rt::Type::Boolean:
    return "boolean";
  case rt::Type::Integer:
    return length == 15 ? "bigint" : length == 9 ? "int" : decimal;
  case rt::Type::Number:
  case rt::Type::BigNumber:
    return length < 0 ? "double" : length == 16 && column.precision == 0 ? "bigint unsigned" : decimal;
  case rt::Type::String:
    return length < 0 ? "longtext" : cat("varchar(", length, ") CHARACTER SET latin1");
  case rt::Type::Binary:
    return "longblob";
  default:
    return length < 0 ? "date" : cat("datetime(", length, ")");
  }
}

/// An empty table in place of the query, as MySQL computes parts of a query even for a limit of 0.
std::string standInFor(Connection &connection, const std::string &query) {
  std::vector<std::string> columns;
  try {
    for (const auto described = connection.prepare(query); const rt::db::Column &column : described->columns())
      columns.push_back(cat(connection.dialect.quoteData(column.name), " ", mySqlType(column)));
  } catch (const rt::db::Refusal &) {
    return "";
  }
  accepts(connection, "DROP TEMPORARY TABLE IF EXISTS ktrc_shape");
  accepts(connection, cat("CREATE TEMPORARY TABLE ktrc_shape (", rt::join(columns, ", "), ")"));
  return " AS SELECT * FROM ktrc_shape";
}

/// MySQL commits every definition but that of a temporary table, which hides a real one of its name.
void rehearseOnTemporaries(Connection &connection, Definition &definition, std::vector<std::string> &dropped) {
  const std::string &name = definition.name, create = cat("CREATE TEMPORARY TABLE ", name);
  if (definition.kind != "table" && definition.kind != "view")
    return;
  if (definition.verb == "alter") {
    const std::string hide = cat("CREATE TEMPORARY TABLE IF NOT EXISTS ", name, " AS SELECT * FROM ", name, " LIMIT 0");
    if (definition.kind == "table" && accepts(connection, hide))
      accepts(connection, definition.sql());
    return;
  }
  if (definition.verb == "drop")
    dropped.push_back(name);
  else if (definition.isConditional && !std::ranges::contains(dropped, name) &&
           accepts(connection, cat("SELECT 1 FROM ", name, " LIMIT 0")))
    return;
  accepts(connection, "DROP TEMPORARY TABLE IF EXISTS " + name);
  if (definition.verb == "drop")
    return;
  const auto [layout, query] = definition.body();
  // InnoDB refuses a temporary table with a foreign key.
  if (const std::string sql = cat(create, layout, query.empty() ? "" : standInFor(connection, query));
      !accepts(connection, sql))
    accepts(connection, sql + " ENGINE = MyISAM");
}

} // namespace

void rehearse(Connection &connection, const std::vector<std::string> &statements, const std::string &query) {
  const Dialect &dialect = connection.dialect;
  std::vector<Definition> definitions;
  for (const std::string &statement : statements)
    if (Definition definition(dialect, statement); definition)
      definitions.push_back(std::move(definition));
    else if (isSetting(dialect.words(statement)))
      accepts(connection, statement);
  if (std::ranges::none_of(definitions, [&](const Definition &it) { return it.mayBeNamedIn(query); }))
    return;
  std::vector<std::string> dropped;
  // Nothing is tried in any other database, where a definition might commit.
  for (size_t number = 0; number < definitions.size(); ++number)
    if (dialect.product == Product::MySql)
      rehearseOnTemporaries(connection, definitions[number], dropped);
    else if (dialect.product == Product::PostgreSql || dialect.product == Product::Sqlite)
      rehearseInTransaction(connection, definitions[number], number);
}

} // namespace ktrc::frontend
