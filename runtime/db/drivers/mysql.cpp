// MySQL and MariaDB. As in their JDBC drivers, parameters are sent as literals.
#include "runtime/db/drivers/driver.h"

#include <algorithm>
#include <cmath>
#include <mariadb/mysql.h>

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
        zeroDateIsNull(asciiLower(address.option("zeroDateTimeBehavior")).ends_with("null")) {}
  ~MySql() override { lib().mysql_close(wire); }

  int64_t execute(const std::string &sql) override {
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
  bool inTransaction() const override { return wire->server_status & SERVER_STATUS_IN_TRANS; }

  void check() const {
    if (const unsigned code = lib().mysql_errno(wire))
      raise(code, lib().mysql_sqlstate(wire), lib().mysql_error(wire));
  }
  /// Null if the statement gives no rows. Read them all, then call `finish`.
  Reply query(Text sql) const {
    Reply reply(lib().mysql_real_query(wire, sql.data(), sql.size()) == 0 ? lib().mysql_use_result(wire) : nullptr);
    check();
    return reply;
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
  const bool tinyIsBoolean, yearIsDate, zeroDateIsNull;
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
  Rows(MySql &server, const Columns &columns, Text sql, int64_t limit)
      : TabbedCursor(columns, server.codec), server_(server), columns_(columns), reply_(server.query(sql)),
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

class Prepared final : public Statement {
public:
  Prepared(MySql &server, std::string sql, std::span<const Type> types)
      : server_(server), sql_(std::move(sql)), marks_(server.dialect.placeholders(sql_)),
        types_(types.begin(), types.end()) {
    checkParameterCount(marks_.size(), types.size());
    const std::unique_ptr<MYSQL_STMT, Release> described(lib().mysql_stmt_init(server.wire));
    MYSQL_STMT *statement = described.get();
    if (lib().mysql_stmt_prepare(statement, sql_.data(), sql_.size()) != 0)
      raise(lib().mysql_stmt_errno(statement), lib().mysql_stmt_sqlstate(statement), lib().mysql_stmt_error(statement));
    if (const Reply layout{lib().mysql_stmt_result_metadata(statement)})
      for (const MYSQL_FIELD &field :
           std::span(lib().mysql_fetch_fields(layout.get()), lib().mysql_num_fields(layout.get())))
        columns_.push_back(columnOf(field, server));
  }

  void execute(RowSpan parameters, Result &out) override {
    out.clear();
    out.width = columns_.size();
    for (size_t row = 0; row < parameters.count; ++row) {
      const size_t first = out.size();
      for (Rows rows(server_, columns_, filled(parameters[row]), 0); rows.next();)
        for (size_t column = 0; column < columns_.size(); ++column)
          out.values.push_back(server_.codec.readCopy(rows.cellAt(column), columns_[column], out.text));
      const auto affected = static_cast<int64_t>(lib().mysql_affected_rows(server_.wire));
      server_.finish();
      out.executions.push_back({first, out.size() - first, std::max<int64_t>(affected, 0)});
    }
  }

  std::unique_ptr<Cursor> stream(const Value *parameters, int64_t limit, bool interleaved) override {
    if (limit > 0)
      server_.execute(cat("SET sql_select_limit = ", limit));
    auto rows = std::make_unique<Rows>(server_, columns_, filled(parameters), limit);
    if (!interleaved && limit <= 0)
      return rows;
    std::unique_ptr<Cursor> all = prefetched(std::move(rows));
    server_.execute("SET sql_select_limit = DEFAULT");
    return all;
  }

private:
  Text filled(const Value *row) {
    text_.clear();
    size_t copied = 0;
    for (size_t at = 0; at < marks_.size(); copied = marks_[at++] + 1) {
      text_.append(Text(sql_).substr(copied, marks_[at] - copied));
      server_.writeLiteral(row[at], types_[at], text_);
    }
    text_.append(Text(sql_).substr(copied));
    return text_.current();
  }

  MySql &server_;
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
    // Well within the smallest usual max_allowed_packet.
    constexpr size_t statementSize = 512 << 10;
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

std::unique_ptr<Loader> MySql::load(const std::string &table, const std::vector<std::string> &columns,
                                    std::span<const Type> types) {
  if (columns.empty())
    return nullptr;
  return std::make_unique<InsertLoader>(*this, cat("INSERT INTO ", table, " (", join(columns, ", "), ") VALUES "),
                                        types);
}

} // namespace

std::unique_ptr<Connection> openMySql(const Address &address, const Dialect &dialect) {
  auto server = std::make_unique<MySql>(address, dialect);
  const auto set = [&](mysql_option option, auto value) { lib().mysql_options(server->wire, option, &value); };
  const auto seconds = [&](const char *key, int64_t otherwise) {
    return static_cast<unsigned>((toInteger(address.option(key)).value_or(otherwise) + 999) / 1000);
  };
  const std::string mode = asciiLower(address.option("sslMode"));
  const bool asksForTls = address.option("useSSL") == "true" || address.option("useSsl") == "true" ||
                          address.option("requireSSL") == "true";
  const bool verifies = mode.starts_with("verify") || address.option("verifyServerCertificate") == "true";
  const bool encrypts = asksForTls || verifies || mode == "required" || mode == "trust";
  set(MYSQL_OPT_PROTOCOL, unsigned{MYSQL_PROTOCOL_TCP});
  set(MYSQL_OPT_LOCAL_INFILE, unsigned{address.option("allowLoadLocalInfile") == "true"});
  set(MYSQL_OPT_CONNECT_TIMEOUT, seconds("connectTimeout", 10'000));
  set(MYSQL_OPT_READ_TIMEOUT, seconds("socketTimeout", 0));
  set(MYSQL_OPT_SSL_ENFORCE, static_cast<my_bool>(encrypts));
  set(MYSQL_OPT_SSL_VERIFY_SERVER_CERT, static_cast<my_bool>(verifies));
  lib().mysql_options(server->wire, MYSQL_SET_CHARSET_NAME, "utf8mb4");
  const unsigned long flags = CLIENT_FOUND_ROWS | CLIENT_MULTI_RESULTS |
                              (address.option("allowMultiQueries") == "true" ? CLIENT_MULTI_STATEMENTS : 0);
  if (!lib().mysql_real_connect(server->wire, address.host.c_str(), address.user.c_str(), address.password.c_str(),
                                address.database.c_str(), toInteger(address.port).value_or(3306), nullptr, flags))
    throw address.unreachable(lib().mysql_error(server->wire));
  if (encrypts && !lib().mysql_get_ssl_cipher(server->wire))
    throw address.unreachable("the server does not offer TLS");
  // A value that does not fit is then refused in any row of a statement, as it is in the first.
  server->execute("SET sql_mode = CONCAT(@@sql_mode, ',STRICT_ALL_TABLES')");
  if (const std::string assignments = address.option("sessionVariables"); !assignments.empty())
    server->execute("SET " + assignments);
  return server;
}

} // namespace ktrc::rt::db
