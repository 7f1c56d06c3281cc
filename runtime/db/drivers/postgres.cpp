// PostgreSQL: connecting, plain commands, and loading with COPY.
#include "runtime/db/drivers/libpq.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <poll.h>
#include <sys/socket.h>
#include <utility>

namespace ktrc::rt::db {
namespace postgres {

/// libpq's keywords for the address, and for the JDBC options that have an effect. The JDBC driver also ignores options
/// that it does not know.
static NameValues keywordsFor(const Address &address) {
  NameValues keywords{{"host", address.host.empty() ? "localhost" : address.host},
                      {"port", address.port.empty() ? "5432" : address.port},
                      {"dbname", address.database},
                      {"user", address.user},
                      {"password", address.password},
                      {"client_encoding", "UTF8"},
                      {"connect_timeout", "10"},
                      {"application_name", "ktrc"}};
  if (address.option("ssl") == "true")
    keywords["sslmode"] = address.option("sslfactory").ends_with("NonValidatingFactory") ? "require" : "verify-full";
  // This bounds a write to a server that has stopped reading.
  if (const std::optional<int64_t> seconds = toInteger(address.option("socketTimeout")))
    keywords["tcp_user_timeout"] = cat(*seconds, "000");
  for (const char *same : {"sslmode", "sslcert", "sslkey", "sslrootcert", "sslpassword", "options"})
    if (!address.option(same).empty())
      keywords[same] = address.option(same);
  for (auto [jdbc, keyword] : {std::pair("ApplicationName", "application_name"),
                               {"connectTimeout", "connect_timeout"},
                               {"loginTimeout", "connect_timeout"}})
    if (!address.option(jdbc).empty())
      keywords[keyword] = address.option(jdbc);
  return keywords;
}

std::string sessionSetup(const Address &address, const Dialect &dialect) {
  std::string zone(address.zone.id());
  // PostgreSQL reads "GMT+1" as POSIX does, with the opposite sign.
  if (zone.starts_with("GMT+") || zone.starts_with("GMT-"))
    zone[3] = zone[3] == '+' ? '-' : '+';
  std::string sql = cat("SET DateStyle = ISO; SET extra_float_digits = 3; SET bytea_output = hex; "
                        "SET standard_conforming_strings = on; SET TimeZone = ",
                        dialect.literal(zone));
  if (const std::string path = address.option("currentSchema"); !path.empty())
    sql += cat("; SELECT set_config('search_path', ", dialect.literal(path), ", false)");
  if (address.option("readOnly") == "true")
    sql += "; SET default_transaction_read_only = on";
  return sql;
}

Postgres::Postgres(const Address &address, const Dialect &dialect)
    : Connection(dialect), codec{address.zone, true},
      timeOutSeconds_(toInteger(address.option("socketTimeout")).value_or(0)),
      typesStrings_(!equalsIgnoringAsciiCase(address.option("stringtype"), "unspecified")) {
  const NameValues keywords = keywordsFor(address);
  std::vector<const char *> keys, values;
  for (const auto &[key, value] : keywords) {
    keys.push_back(key.c_str());
    values.push_back(value.c_str());
  }
  keys.push_back(nullptr);
  wire = pq().PQconnectdbParams(keys.data(), values.data(), false);
  pq().PQsetNoticeProcessor(wire, [](void *, const char *) {}, nullptr);
}

bool isFailure(const Reply &reply) { return pq().PQresultStatus(reply.get()) == PGRES_FATAL_ERROR; }
int64_t rowsAffected(const Reply &reply) { return toInteger(pq().PQcmdTuples(reply.get())).value_or(0); }

void Postgres::raise(const Reply &reply) const {
  const auto field = [&](int code) {
    const char *text = pq().PQresultErrorField(reply.get(), code);
    return Text(text ? text : "");
  };
  const Text state = field(PG_DIAG_SQLSTATE), detail = field(PG_DIAG_MESSAGE_DETAIL);
  if (state.empty()) {
    const Text reason = pq().PQerrorMessage(wire);
    throw Error("the connection to the database failed: ", reason.substr(0, reason.find('\n')));
  }
  const std::string message = cat(field(PG_DIAG_MESSAGE_PRIMARY), detail.empty() ? "" : ": ", detail);
  // These classes are the fault of the connection, the transaction or the server, not of a row.
  for (Text general : {"08", "25", "40", "53", "57", "58", "XX"})
    if (state.starts_with(general))
      throw Error("the database failed: ", message);
  throw Refusal(message);
}

template <class Ready>
void Postgres::await(Ready isReady) const {
  // TLS may hold bytes that the socket no longer shows, so no pause is long.
  constexpr int pause = 50;
  for (int64_t silence = 0; !isReady();) {
    pollfd socket{.fd = pq().PQsocket(wire), .events = POLLIN};
    silence = socket.fd < 0 || poll(&socket, 1, pause) != 0 ? 0 : silence + pause;
    if (silence / 1000 >= timeOutSeconds_) {
      shutdown(socket.fd, SHUT_RDWR);
      throw Error("the database has not answered for ", timeOutSeconds_, " s, which is the connection's socketTimeout");
    }
    checkSent(pq().PQconsumeInput(wire));
  }
}

Reply Postgres::next() const {
  if (timeOutSeconds_ > 0)
    await([&] { return !pq().PQisBusy(wire); });
  return Reply(pq().PQgetResult(wire));
}

int Postgres::nextCopied(char *&row) const {
  int size = 0;
  await([&] { return (size = pq().PQgetCopyData(wire, &row, timeOutSeconds_ > 0)) != 0; });
  return size;
}

void Postgres::checkSent(int status) const {
  if (status != 1)
    raise(nullptr);
}

Reply Postgres::finish(Reply first) const {
  while (Reply reply = next()) {
    const ExecStatusType status = pq().PQresultStatus(reply.get());
    if (status == PGRES_COPY_IN)
      checkSent(pq().PQputCopyEnd(wire, "no rows were given"));
    else if (status == PGRES_COPY_OUT)
      for (char *row; nextCopied(row) > 0;)
        pq().PQfreemem(row);
    else if (!first || (isFailure(reply) && !isFailure(first)))
      first = std::move(reply);
  }
  if (isFailure(first))
    raise(first);
  return first;
}

int64_t Postgres::execute(const std::string &sql) {
  refuseZeroByte(sql);
  checkSent(pq().PQsendQuery(wire, sql.c_str()));
  const Reply reply = finish();
  if (sql == "COMMIT" && Text(pq().PQcmdStatus(reply.get())) == "ROLLBACK")
    throw Error("the database rolled the transaction back, after an earlier error");
  return rowsAffected(reply);
}

void Postgres::startCopy(const std::string &sql) const {
  checkSent(pq().PQsendQuery(wire, sql.c_str()));
  if (Reply reply = next(); isFailure(reply))
    finish(std::move(reply));
}

Oid Postgres::oidOf(Type type) const {
  constexpr Oid oids[] = {oid::boolean, oid::int8,  oid::float8,      oid::numeric,
                          oid::varchar, oid::bytea, oid::unspecified, oid::unspecified};
  return type == Type::String && !typesStrings_ ? oid::unspecified : oids[static_cast<int>(type)];
}

namespace {

class CopyLoader final : public Loader {
public:
  struct Target {
    Type type;
    Oid column;
  };

  CopyLoader(Postgres &server, std::string sql, std::vector<Target> targets)
      : server_(server), sql_(std::move(sql)), targets_(std::move(targets)) {}

  void encode(const Value *row, TextBuilder &out) const override {
    for (const Target &target : targets_) {
      encode(*row++, target, out);
      out.append(&target == &targets_.back() ? '\n' : '\t');
    }
  }

  void send(Text rows) override {
    if (!isCopying_)
      server_.startCopy(sql_);
    isCopying_ = true;
    constexpr size_t largestMessage = 1 << 20;
    for (size_t at = 0; at < rows.size(); at += largestMessage)
      if (pq().PQputCopyData(server_.wire, &rows[at], static_cast<int>(rows.substr(at, largestMessage).size())) != 1)
        finish();
  }

  void finish() override {
    if (!std::exchange(isCopying_, false))
      return;
    pq().PQputCopyEnd(server_.wire, nullptr);
    server_.finish();
  }

private:
  void encode(Value value, Target target, TextBuilder &out) const {
    if (value.isNull())
      return out.append("\\N");
    if (target.type == Type::String)
      return appendEscaped(out, value.text());
    if (target.type == Type::Number && target.column == oid::numeric && std::isfinite(value.number())) {
      // The server's cast from a double keeps this many digits.
      constexpr int digits = 15;
      char *end = out.reserve(32);
      return out.advanceTo(std::to_chars(end, end + 32, value.number(), std::chars_format::general, digits).ptr);
    }
    // The server would parse the time only to drop it.
    if (target.type == Type::Date && target.column == oid::date)
      return server_.codec.writeDay(value.date(), out);
    if (target.type == Type::Binary)
      out.append('\\');
    server_.codec.write(value, target.type, out);
  }

  Postgres &server_;
  std::string sql_;
  std::vector<Target> targets_;
  bool isCopying_ = false;
};

bool isText(Oid type) { return type == oid::text || type == oid::varchar || type == oid::bpchar; }
bool isInteger(Oid type) { return type == oid::int2 || type == oid::int4 || type == oid::int8; }

/// Whether the column reads a parameter's text as it would cast the parameter.
bool readsAsCast(Oid parameter, Oid column) {
  const bool isDecimal = column == oid::numeric || column == oid::float8;
  switch (parameter) {
  case oid::unspecified:
    return true;
  case oid::varchar:
    return isText(column);
  case oid::int8:
    return isText(column) || isInteger(column) || isDecimal;
  case oid::float8:
  case oid::numeric:
    return isDecimal;
  default:
    return parameter == column;
  }
}

} // namespace

bool Postgres::isPlain(const std::string &table, const std::string &condition) {
  constexpr int firstWithPartitionTree = 120'000;
  // A table's reference to itself is an internal trigger.
  return pq().PQserverVersion(wire) >= firstWithPartitionTree &&
         execute(cat("SELECT FROM pg_class c WHERE oid = to_regclass(", dialect.literal(table),
                     ") AND relkind IN ('r', 'p') AND NOT relhasrules AND NOT relrowsecurity AND NOT EXISTS (SELECT "
                     "FROM pg_trigger WHERE (tgrelid = c.oid OR tgrelid IN (SELECT relid FROM "
                     "pg_partition_tree(c.oid))) AND (NOT tgisinternal OR tgconstrrelid = c.oid)) AND ",
                     condition)) > 0;
}

Reply Postgres::describeColumns(const std::string &table, const std::vector<std::string> &columns) const {
  checkSent(pq().PQsendQuery(wire, cat("SELECT ", join(columns, ", "), " FROM ", table, " LIMIT 0").c_str()));
  return finish();
}

bool Postgres::isolatesKeys(const std::string &table, const Columns &keys, const std::vector<std::string> &updated) {
  std::vector<std::string> names = updated;
  for (const Column &key : keys)
    names.push_back(key.name);
  const Reply layout = describeColumns(table, names);
  std::string changing = "0";
  int index = 0;
  while (index < static_cast<int>(updated.size()))
    changing += cat(", ", pq().PQftablecol(layout.get(), index++));
  for (const Column &key : keys)
    if (const Oid column = pq().PQftype(layout.get(), index++);
        !(key.type == Type::String ? isText : isInteger)(column))
      return false;
  return isPlain(table,
                 cat("relkind = 'r' AND NOT relhassubclass AND NOT EXISTS (SELECT FROM pg_attribute LEFT JOIN "
                     "pg_collation l ON l.oid = attcollation WHERE attrelid = c.oid AND (attgenerated <> '' OR NOT "
                     "collisdeterministic)) AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND "
                     "(indisunique OR indisexclusion) AND (indexprs IS NOT NULL OR indpred IS NOT NULL OR "
                     "indkey::int2[] && '{",
                     changing, "}'))"));
}

std::unique_ptr<Loader> Postgres::load(const std::string &table, const std::vector<std::string> &columns,
                                       std::span<const Type> types) {
  // COPY passes over rules and GENERATED ALWAYS, and runs triggers and a table's references to itself only at its end.
  if (columns.empty() || !isPlain(table, "NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND "
                                         "attidentity = 'a') AND has_table_privilege(oid, 'SELECT')"))
    return nullptr;
  const Reply layout = describeColumns(table, columns);
  std::vector<CopyLoader::Target> targets;
  for (Type type : types) {
    targets.push_back({type, pq().PQftype(layout.get(), static_cast<int>(targets.size()))});
    if (!readsAsCast(oidOf(type), targets.back().column))
      return nullptr;
  }
  auto loader = std::make_unique<CopyLoader>(*this, cat("COPY ", table, " (", join(columns, ", "), ") FROM STDIN"),
                                             std::move(targets));
  loader->isRepeatable = execute(dialect.serialColumns(table)) == 0;
  return loader;
}

std::unique_ptr<Loader> Postgres::loadWith(Text verb, const std::string &table, const std::vector<std::string> &columns,
                                           std::span<const Type> types) {
  std::vector<CopyLoader::Target> targets;
  for (const Type type : types)
    targets.push_back({type, oid::unspecified});
  return std::make_unique<CopyLoader>(*this, cat(verb, " ", table, " (", join(columns, ", "), ") FROM STDIN"),
                                      std::move(targets));
}

} // namespace postgres

std::unique_ptr<Connection> openPostgres(const Address &address, const Dialect &dialect) {
  auto server = std::make_unique<postgres::Postgres>(address, dialect);
  if (postgres::pq().PQstatus(server->wire) != CONNECTION_OK)
    throw address.unreachable(postgres::pq().PQerrorMessage(server->wire));
  server->execute(postgres::sessionSetup(address, dialect));
  return server;
}

} // namespace ktrc::rt::db
