// MySQL and MariaDB. As in their JDBC drivers, parameters are sent as literals.
#include "runtime/db/drivers/driver.h"

#include <algorithm>
#include <cmath>
#include <mariadb/mysql.h>
#include <utility>

namespace ktrc::rt::db {
namespace {

struct Libmariadb : ClientLibrary {
  Libmariadb() : ClientLibrary("libmariadb.so.3", "libmariadb3") {}
  KTRC_IMPORT(mysql_affected_rows);
  KTRC_IMPORT(mysql_close);
  KTRC_IMPORT(mysql_errno);
  KTRC_IMPORT(mysql_error);
  KTRC_IMPORT(mysql_fetch_fields);
  KTRC_IMPORT(mysql_fetch_lengths);
  KTRC_IMPORT(mysql_fetch_row);
  KTRC_IMPORT(mysql_free_result);
  KTRC_IMPORT(mysql_get_ssl_cipher);
  KTRC_IMPORT(mysql_init);
  KTRC_IMPORT(mysql_next_result);
  KTRC_IMPORT(mysql_num_fields);
  KTRC_IMPORT(mysql_options);
  KTRC_IMPORT(mysql_real_connect);
  KTRC_IMPORT(mysql_real_query);
  KTRC_IMPORT(mysql_set_server_option);
  KTRC_IMPORT(mysql_sqlstate);
  KTRC_IMPORT(mysql_stmt_close);
  KTRC_IMPORT(mysql_stmt_errno);
  KTRC_IMPORT(mysql_stmt_error);
  KTRC_IMPORT(mysql_stmt_init);
  KTRC_IMPORT(mysql_stmt_prepare);
  KTRC_IMPORT(mysql_stmt_result_metadata);
  KTRC_IMPORT(mysql_stmt_sqlstate);
  KTRC_IMPORT(mysql_use_result);
};

const Libmariadb &lib() {
  static const Libmariadb library;
  return library;
}

struct Release {
  void operator()(MYSQL_RES *result) const { lib().mysql_free_result(result); }
  void operator()(MYSQL_STMT *statement) const { lib().mysql_stmt_close(statement); }
};
using Reply = std::unique_ptr<MYSQL_RES, Release>;

[[noreturn]] void raise(unsigned code, Text state, Text message) {
  constexpr unsigned diskFull = 1021, tableFull = 1114, lockTimeout = 1205, firstOfClient = 2000, lastOfClient = 2999;
  const bool isGeneral = state.starts_with("08") || state.starts_with("40") || state.starts_with("70") ||
                         code == diskFull || code == tableFull || code == lockTimeout;
  if (isGeneral || (code >= firstOfClient && code <= lastOfClient))
    throw Error("the database failed: ", message);
  throw Refusal(message);
}

class MySql final : public Connection {
public:
  MySql(const Address &address, const Dialect &dialect)
      : Connection(dialect), wire(lib().mysql_init(nullptr)), codec{address.zone},
        tinyIsBoolean(address.option("tinyInt1isBit") != "false"),
        yearIsDate(address.option("yearIsDateType") != "false"),
        zeroDateIsNull(asciiLower(address.option("zeroDateTimeBehavior")).ends_with("null")),
        takesScripts(address.option("allowMultiQueries") == "true"),
        timesOut(toInteger(address.option("socketTimeout")) > 0) {}
  ~MySql() override { lib().mysql_close(wire); }

  int64_t execute(const std::string &sql) override {
    allowScripts(false);
    const Reply reply = query(sql);
    while (reply && nextRow(reply)) {
    }
    const auto rows = static_cast<int64_t>(reply ? reply->row_count : lib().mysql_affected_rows(wire));
    finish();
    return rows;
  }
  std::unique_ptr<Statement> prepare(const std::string &sql, std::span<const Type> parameters) override;
  std::unique_ptr<Loader> load(const std::string &table, const std::vector<std::string> &columns,
                               std::span<const Type> types) override;
  std::unique_ptr<Loader> loadWith(Text verb, const std::string &table, const std::vector<std::string> &columns,
                                   std::span<const Type> types) override;
  bool isolatesKeys(const std::string &table, const Columns &keys, const std::vector<std::string> &updated) override;
  bool inTransaction() const override { return wire->server_status & SERVER_STATUS_IN_TRANS; }

  void check() const {
    constexpr unsigned serverLost = 2013;
    if (const unsigned code = lib().mysql_errno(wire))
      raise(code, lib().mysql_sqlstate(wire),
            cat(lib().mysql_error(wire),
                code == serverLost && timesOut ? ", or no answer came within the connection's socketTimeout" : ""));
  }
  /// Null if the statement gives no rows. Read them all, then call `finish`.
  Reply query(Text sql) const {
    Reply reply(lib().mysql_real_query(wire, sql.data(), sql.size()) == 0 ? lib().mysql_use_result(wire) : nullptr);
    check();
    return reply;
  }
  /// As `query`, for the next statement of a script.
  Reply nextReply() const {
    Reply reply(lib().mysql_next_result(wire) == 0 ? lib().mysql_use_result(wire) : nullptr);
    check();
    return reply;
  }
  /// Whether the server takes several statements in one text. A user's text must not find that on unasked.
  void allowScripts(bool allows) {
    if (!takesScripts && std::exchange(allowsScripts_, allows) != allows) {
      lib().mysql_set_server_option(wire,
                                    allows ? MYSQL_OPTION_MULTI_STATEMENTS_ON : MYSQL_OPTION_MULTI_STATEMENTS_OFF);
      check();
    }
  }
  MYSQL_ROW nextRow(const Reply &reply) const {
    MYSQL_ROW row = lib().mysql_fetch_row(reply.get());
    check();
    return row;
  }
  /// Drops the further results that a procedure gives.
  void finish() const {
    while (lib().mysql_next_result(wire) == 0)
      Reply(lib().mysql_use_result(wire)).reset();
    check();
  }

  /// A text that a quotation could not hold under every SQL mode goes in hexadecimal.
  void writeLiteral(Value value, Type type, TextBuilder &out) const {
    if (value.isNull())
      return out.append("NULL");
    if (type == Type::Number && !std::isfinite(value.number()))
      throw Error("MySQL cannot take a Number that is infinite or NaN");
    const bool isQuoted = type == Type::String || type == Type::Date || type == Type::Timestamp;
    if (type == Type::Binary ||
        (type == Type::String && value.text().find_first_of(std::string{'\'', '\\', '\0'}) != Text::npos)) {
      out.append(type == Type::String ? "_utf8mb4 x'" : "x'");
      appendHex(out, value.text());
      return out.append('\'');
    }
    out.append(isQuoted ? '\'' : ' ');
    codec.write(value, type, out);
    out.append(isQuoted ? '\'' : ' ');
  }

  MYSQL *const wire;
  const TextCodec codec;
  const bool tinyIsBoolean, yearIsDate, zeroDateIsNull, takesScripts, timesOut;

private:
  bool allowsScripts_ = false;
};

Column columnOf(const MYSQL_FIELD &field, const MySql &server) {
  constexpr unsigned binaryCharset = 63, bytesPerCharacter = 4, longestText = 65'535;
  const std::string name = field.name;
  const bool isUnsigned = field.flags & UNSIGNED_FLAG;
  const auto scale = static_cast<int>(field.decimals);
  switch (field.type) {
  case MYSQL_TYPE_BIT:
    return {name, field.length == 1 ? Type::Boolean : Type::Binary};
  case MYSQL_TYPE_TINY:
    return field.length == 1 && server.tinyIsBoolean ? Column{name, Type::Boolean} : Column{name, Type::Integer, 2, 0};
  case MYSQL_TYPE_SHORT:
    return {name, Type::Integer, 4, 0};
  case MYSQL_TYPE_INT24:
  case MYSQL_TYPE_LONG:
    return {name, Type::Integer, 9, 0};
  case MYSQL_TYPE_LONGLONG:
    return isUnsigned ? Column{name, Type::BigNumber, 16, 0} : Column{name, Type::Integer, 15, 0};
  case MYSQL_TYPE_FLOAT:
  case MYSQL_TYPE_DOUBLE:
    return {name, Type::Number};
  case MYSQL_TYPE_NEWDECIMAL:
    return decimalColumn(name, static_cast<int>(field.length) - (scale > 0) - !isUnsigned, scale);
  case MYSQL_TYPE_YEAR:
    return server.yearIsDate ? Column{name, Type::Date} : Column{name, Type::Integer, 4, 0};
  case MYSQL_TYPE_DATE:
  case MYSQL_TYPE_TIME:
    return {name, Type::Date};
  case MYSQL_TYPE_DATETIME:
  case MYSQL_TYPE_TIMESTAMP:
    return {name, server.dialect.hasTimestamp ? Type::Timestamp : Type::Date, scale};
  case MYSQL_TYPE_NULL:
  case MYSQL_TYPE_JSON:
    return {name, Type::String};
  default:
    const unsigned long characters = field.length / bytesPerCharacter;
    return field.charsetnr == binaryCharset
               ? Column{name, Type::Binary}
               : Column{name, Type::String, characters < longestText ? static_cast<int>(characters) : -1};
  }
}

/// The rows of one execution.
class Rows final : public TabbedCursor {
public:
  Rows(MySql &server, const Columns &columns, Reply reply, int64_t limit = 0)
      : TabbedCursor(columns, server.codec), server_(server), columns_(columns), reply_(std::move(reply)),
        left_(limit > 0 ? limit : INT64_MAX) {
    if (reply_ && lib().mysql_num_fields(reply_.get()) != columns.size())
      throw Error("the query gives other columns than the database described");
  }

  bool next() {
    if (reply_ && left_-- > 0 && (row_ = server_.nextRow(reply_)))
      return true;
    reply_.reset();
    return false;
  }

  /// The cell in the codec's form, until the next call.
  Value cellAt(size_t column) {
    if (!row_[column])
      return {};
    const Text text(row_[column], lib().mysql_fetch_lengths(reply_.get())[column]);
    const Type type = columns_[column].type;
    const enum_field_types stored = lib().mysql_fetch_fields(reply_.get())[column].type;
    if (type == Type::Boolean && stored == MYSQL_TYPE_BIT)
      return Text(text.ends_with('\1') || text == "1" ? "1" : "0");
    if ((type == Type::Date || type == Type::Timestamp) && server_.zeroDateIsNull && text.starts_with("0000-00-00"))
      return {};
    return type == Type::Date && stored == MYSQL_TYPE_YEAR ? Text(year_ = cat(text, "-01-01")) : text;
  }

  /// Appends the current row's cells from `first` on.
  void decodeInto(Result &out, size_t first = 0) {
    for (size_t column = first; column < columns_.size(); ++column)
      out.values.push_back(server_.codec.readCopy(cellAt(column), columns_[column], out.text));
  }

  bool fetch(std::string &chunk) override {
    for (chunk.clear(); chunk.size() < chunkSize && next();)
      appendRow(chunk, [&](size_t column) { return cellAt(column); });
    if (chunk.empty())
      server_.finish();
    return !chunk.empty();
  }

private:
  MySql &server_;
  const Columns &columns_;
  Reply reply_;
  MYSQL_ROW row_ = nullptr;
  int64_t left_;
  std::string year_;
};

/// Well within the smallest usual max_allowed_packet.
constexpr size_t statementSize = 512 << 10;

/// A lookup by Integers, as a join with a list of them. It gives way to the plain statement once a row has two matches,
/// as it knows neither their order nor their number.
class JoinedLookup final : public Statement {
public:
  JoinedLookup(MySql &server, Statement &plain, const std::string &sql, size_t sourceAt, size_t parameters)
      : server_(server), plain_(plain), head_(sql.substr(0, sourceAt)), tail_(sql.substr(sourceAt)),
        parameters_(parameters), joined_(plain.columns()) {
    columns_ = plain.columns();
    joined_.insert(joined_.begin(), {"ktrc_row", Type::Integer});
    const std::vector<size_t> marks = server.dialect.placeholders(tail_);
    std::string columns;
    for (size_t index = marks.size(); index-- > 0;) {
      tail_.replace(marks[index], 1, cat("ktrc_", index));
      columns += cat(", ktrc_", index, " bigint PATH '$[", index, "]'");
    }
    head_ += "JSON_TABLE('";
    tail_ = cat("]', '$[*]' COLUMNS (ktrc_row FOR ORDINALITY", columns, ")) ktrc_set", tail_, " LIMIT ");
  }

  void execute(RowSpan parameters, Result &out) override {
    try {
      if (isUsable_ && (isUsable_ = join(parameters, out)))
        return;
    } catch (const Refusal &) {
      // An older server has no JSON_TABLE.
      isUsable_ = false;
    }
    plain_.execute(parameters, out);
  }

  std::unique_ptr<Cursor> stream(const Value *, int64_t, bool) override { throw Error("a set cannot be streamed"); }

private:
  bool join(RowSpan parameters, Result &out) {
    text_.clear();
    text_.append(head_);
    for (size_t row = 0; row < parameters.count; ++row) {
      text_.append(row ? ',' : '[');
      for (size_t at = 0; at < parameters_; ++at) {
        text_.append(at ? ',' : '[');
        const Value value = parameters[row][at];
        value.isNull() ? text_.append("null") : server_.codec.write(value, Type::Integer, text_);
      }
      text_.append(']');
    }
    text_.append(cat(tail_, parameters.count + 1));

    out.clear();
    out.width = columns_.size();
    out.executions.resize(parameters.count);
    bool isUnique = true;
    for (Rows rows(server_, joined_, server_.query(text_.current())); rows.next(); rows.decodeInto(out, 1)) {
      Result::Execution &execution = out.executions.at(toInteger(rows.cellAt(0).text()).value_or(0) - 1);
      execution.firstRow = out.size();
      isUnique &= execution.rows++ == 0;
    }
    server_.finish();
    return isUnique;
  }

  MySql &server_;
  Statement &plain_;
  std::string head_, tail_;
  const size_t parameters_;
  Columns joined_;
  TextBuilder text_;
  bool isUsable_ = true;
};

class Prepared final : public Statement {
public:
  Prepared(MySql &server, std::string sql, std::span<const Type> types)
      : server_(server), sql_(std::move(sql)), marks_(server.dialect.placeholders(sql_)),
        types_(types.begin(), types.end()) {
    checkParameterCount(marks_.size(), types.size());
    // Each of these gives exactly one reply.
    const std::string verb = server.dialect.verb(sql_);
    isCall_ = verb == "call";
    isBatched_ = (verb == "select" || verb == "insert" || verb == "update" || verb == "delete") &&
                 server.dialect.blankOpaque(sql_).find(';') == std::string::npos;
    const std::unique_ptr<MYSQL_STMT, Release> described(lib().mysql_stmt_init(server.wire));
    MYSQL_STMT *statement = described.get();
    if (lib().mysql_stmt_prepare(statement, sql_.data(), sql_.size()) != 0)
      raise(lib().mysql_stmt_errno(statement), lib().mysql_stmt_sqlstate(statement), lib().mysql_stmt_error(statement));
    if (const Reply layout{lib().mysql_stmt_result_metadata(statement)})
      for (const MYSQL_FIELD &field :
           std::span(lib().mysql_fetch_fields(layout.get()), lib().mysql_num_fields(layout.get()))) {
        // A variable of the session has the type of whatever it holds at the moment.
        if (field.name[0] == '@')
          untyped_.push_back(columns_.size());
        columns_.push_back(columnOf(field, server));
      }
  }

  void execute(RowSpan parameters, Result &out) override {
    out.clear();
    out.width = columns_.size();
    for (size_t first = 0, end = 0; first < parameters.count; first = end) {
      text_.clear();
      appendFilled(parameters[end++]);
      while (isBatched_ && end < parameters.count && text_.size() < statementSize) {
        text_.append("\n;");
        appendFilled(parameters[end++]);
      }
      if (end - first > 1)
        server_.allowScripts(true);
      for (size_t row = first; row < end; ++row)
        collect(row == first ? server_.query(text_.current()) : server_.nextReply(), out);
      server_.finish();
    }
  }

  std::unique_ptr<Statement> forSets(const std::string &sql, size_t sourceAt) override {
    if (columns_.empty() || types_.empty() || std::ranges::count(types_, Type::Integer) != std::ssize(types_))
      return nullptr;
    return std::make_unique<JoinedLookup>(server_, *this, sql, sourceAt, types_.size());
  }

  std::unique_ptr<Cursor> stream(const Value *parameters, int64_t limit, bool interleaved) override {
    if (limit > 0)
      server_.execute(cat("SET sql_select_limit = ", limit));
    text_.clear();
    appendFilled(parameters);
    auto rows = std::make_unique<Rows>(server_, columns_, server_.query(text_.current()), limit);
    if (!interleaved && limit <= 0)
      return rows;
    std::unique_ptr<Cursor> all = prefetched(std::move(rows));
    server_.execute("SET sql_select_limit = DEFAULT");
    return all;
  }

private:
  void collect(Reply reply, Result &out) {
    const size_t first = out.size();
    // The rows that a procedure gives cannot be described.
    if (isCall_)
      reply.reset();
    for (Rows rows(server_, columns_, std::move(reply)); rows.next();)
      rows.decodeInto(out);
    const auto affected = static_cast<int64_t>(lib().mysql_affected_rows(server_.wire));
    out.executions.push_back({first, out.size() - first, std::max<int64_t>(affected, 0)});
  }

  void appendFilled(const Value *row) {
    size_t copied = 0;
    for (size_t at = 0; at < marks_.size(); copied = marks_[at++] + 1) {
      text_.append(Text(sql_).substr(copied, marks_[at] - copied));
      server_.writeLiteral(row[at], types_[at], text_);
    }
    text_.append(Text(sql_).substr(copied));
  }

  MySql &server_;
  bool isBatched_, isCall_;
  const std::string sql_;
  const std::vector<size_t> marks_;
  const std::vector<Type> types_;
  TextBuilder text_;
};

/// INSERT statements of many rows. Each encoded row ends with a zero byte, which no literal holds.
class InsertLoader final : public Loader {
public:
  InsertLoader(MySql &server, std::string head, std::span<const Type> types)
      : server_(server), sql_(std::move(head)), headSize_(sql_.size()), types_(types.begin(), types.end()) {}

  void encode(const Value *row, TextBuilder &out) const override {
    for (size_t at = 0; at < types_.size(); ++at) {
      out.append(at ? ',' : '(');
      server_.writeLiteral(row[at], types_[at], out);
    }
    out.append(')');
    out.append('\0');
  }

  void send(Text rows) override {
    while (!rows.empty()) {
      const size_t end = rows.find('\0', std::min(statementSize, rows.size() - 1));
      sql_.replace(headSize_, sql_.npos, rows.substr(0, end));
      std::ranges::replace(sql_, '\0', ',');
      server_.execute(sql_);
      rows.remove_prefix(end + 1);
    }
  }
  void finish() override {}

private:
  MySql &server_;
  std::string sql_;
  const size_t headSize_;
  const std::vector<Type> types_;
};

std::unique_ptr<Statement> MySql::prepare(const std::string &sql, std::span<const Type> parameters) {
  return std::make_unique<Prepared>(*this, sql, parameters);
}

bool MySql::isolatesKeys(const std::string &table, const Columns &keys, const std::vector<std::string> &updated) {
  std::vector<std::string> names = updated;
  for (const Column &key : keys)
    names.push_back(key.name);
  Reply layout = query(cat("SELECT ", join(names, ", "), " FROM ", table, " LIMIT 0"));
  const std::span fields(lib().mysql_fetch_fields(layout.get()), names.size());
  // Most collations take some different texts for the same.
  bool areExact = std::ranges::all_of(keys, [](const Column &key) { return key.type == Type::Integer; });
  for (const MYSQL_FIELD &key : fields.subspan(updated.size()))
    areExact &= columnOf(key, *this).type == Type::Integer && columnOf(key, *this).precision == 0 &&
                !(key.flags & AUTO_INCREMENT_FLAG);
  std::string changing = "''";
  for (const MYSQL_FIELD &field : fields.first(updated.size()))
    changing += ", " + dialect.literal(field.org_name);
  const std::string schema = dialect.literal(fields[0].db), name = dialect.literal(fields[0].org_table);
  layout.reset();

  const auto has = [&](const char *view, const char *prefix, const std::string &condition) {
    return cat("EXISTS (SELECT 1 FROM information_schema.", view, " WHERE ", prefix, "_schema = ", schema, " AND ",
               Text(prefix) == "table" ? "table_name" : "event_object_table", " = ", name, " AND ", condition, ")");
  };
  // Triggers may be hidden from a user without this privilege.
  const std::string mayTrigger =
      "privilege_type = 'TRIGGER' AND replace(grantee, '''', '') = CONVERT(current_user() USING utf8)";
  const std::string seesTriggers =
      cat("(EXISTS (SELECT 1 FROM information_schema.user_privileges WHERE ", mayTrigger,
          ") OR EXISTS (SELECT 1 FROM information_schema.schema_privileges WHERE ", schema, " LIKE table_schema AND ",
          mayTrigger, ") OR ", has("table_privileges", "table", mayTrigger), ")");
  return areExact &&
         execute(cat("SELECT 1 FROM dual WHERE ", seesTriggers, " AND ",
                     has("tables", "table", "table_type = 'BASE TABLE' AND engine = 'InnoDB'"), " AND NOT ",
                     has("triggers", "event_object", "true"), " AND NOT ",
                     has("key_column_usage", "table", "referenced_table_name = table_name"), " AND NOT ",
                     has("columns", "table", "generation_expression <> ''"), " AND NOT ",
                     has("statistics", "table",
                         cat("non_unique = 0 AND (column_name IS NULL OR column_name IN (", changing, "))")))) > 0;
}

std::unique_ptr<Loader> MySql::load(const std::string &table, const std::vector<std::string> &columns,
                                    std::span<const Type> types) {
  return columns.empty() ? nullptr : loadWith("INSERT", table, columns, types);
}

std::unique_ptr<Loader> MySql::loadWith(Text verb, const std::string &table, const std::vector<std::string> &columns,
                                        std::span<const Type> types) {
  return std::make_unique<InsertLoader>(*this, cat(verb, " INTO ", table, " (", join(columns, ", "), ") VALUES "),
                                        types);
}

/// What the options of either JDBC driver ask for.
struct Tls {
  explicit Tls(const Address &address) : authority(address.option("serverSslCert")) {
    const auto isOn = [&](const char *key) { return equalsIgnoringAsciiCase(address.option(key), "true"); };
    const std::string mode = asciiLower(address.option("sslMode"));
    const bool isLax = mode.empty() || mode.starts_with("disable") || mode == "preferred";
    // An unknown mode counts as the strictest.
    verifies = (!isLax && mode != "required" && mode != "trust") || isOn("verifyServerCertificate");
    encrypts = !isLax || verifies || isOn("useSSL") || isOn("useSsl") || isOn("requireSSL");
    verifies |= encrypts && mode.empty() && !authority.empty() && !isOn("trustServerCertificate");
    if (!verifies)
      authority.clear();
    for (const char *store : {"trustCertificateKeyStoreUrl", "trustStore", "clientCertificateKeyStoreUrl", "keyStore"})
      if (encrypts && !address.option(store).empty())
        throw Error("the option ", store, " is not supported; name the authority's PEM file in serverSslCert");
  }

  bool encrypts, verifies;
  /// A PEM file, in place of the system's authorities.
  std::string authority;
};

} // namespace

std::unique_ptr<Connection> openMySql(const Address &address, const Dialect &dialect) {
  auto server = std::make_unique<MySql>(address, dialect);
  const auto set = [&](mysql_option option, auto value) { lib().mysql_options(server->wire, option, &value); };
  const auto seconds = [&](const char *key, int64_t otherwise) {
    return static_cast<unsigned>((toInteger(address.option(key)).value_or(otherwise) + 999) / 1000);
  };
  const Tls tls(address);
  set(MYSQL_OPT_PROTOCOL, unsigned{MYSQL_PROTOCOL_TCP});
  set(MYSQL_OPT_LOCAL_INFILE, unsigned{address.option("allowLoadLocalInfile") == "true"});
  set(MYSQL_OPT_CONNECT_TIMEOUT, seconds("connectTimeout", 10'000));
  set(MYSQL_OPT_READ_TIMEOUT, seconds("socketTimeout", 0));
  set(MYSQL_OPT_SSL_ENFORCE, static_cast<my_bool>(tls.encrypts));
  set(MYSQL_OPT_SSL_VERIFY_SERVER_CERT, static_cast<my_bool>(tls.verifies));
  if (!tls.authority.empty())
    lib().mysql_options(server->wire, MYSQL_OPT_SSL_CA, tls.authority.c_str());
  lib().mysql_options(server->wire, MYSQL_SET_CHARSET_NAME, "utf8mb4");
  const unsigned long flags =
      CLIENT_FOUND_ROWS | CLIENT_MULTI_RESULTS | (server->takesScripts ? CLIENT_MULTI_STATEMENTS : 0);
  if (!lib().mysql_real_connect(server->wire, address.host.c_str(), address.user.c_str(), address.password.c_str(),
                                address.database.c_str(), toInteger(address.port).value_or(3306), nullptr, flags))
    throw address.unreachable(lib().mysql_error(server->wire));
  if (tls.encrypts && !lib().mysql_get_ssl_cipher(server->wire))
    throw address.unreachable("the server does not offer TLS");
  // A value that does not fit is then refused in any row of a statement, as it is in the first.
  server->execute("SET sql_mode = CONCAT(@@sql_mode, ',STRICT_ALL_TABLES')");
  if (const std::string assignments = address.option("sessionVariables"); !assignments.empty())
    server->execute("SET " + assignments);
  return server;
}

} // namespace ktrc::rt::db
