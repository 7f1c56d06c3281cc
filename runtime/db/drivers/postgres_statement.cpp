// PostgreSQL: prepared statements, pipelines and streamed results.
#include "runtime/db/drivers/libpq.h"

#include <algorithm>

namespace ktrc::rt::db::postgres {
namespace {

/// What PDI makes of the JDBC driver's account of a column.
Column columnAt(const Reply &reply, int index, const Dialect &dialect) {
  const std::string name = pq().PQfname(reply.get(), index);
  const int modifier = pq().PQfmod(reply.get(), index), size = modifier - 4;
  switch (pq().PQftype(reply.get(), index)) {
  case oid::boolean:
  case oid::bit:
    return {name, Type::Boolean};
  case oid::bytea:
    return {name, Type::Binary};
  case oid::int2:
    return {name, Type::Integer, 4, 0};
  case oid::int4:
    return {name, Type::Integer, 9, 0};
  case oid::int8:
    return {name, Type::Integer, 15, 0};
  case oid::id:
    return {name, Type::BigNumber, 16, 0};
  case oid::float4:
    return {name, Type::Number, 8, 8};
  case oid::float8:
    return {name, Type::Number};
  case oid::money:
    return {name, Type::Number, 0};
  case oid::numeric:
    return modifier < 0 ? Column{name, Type::BigNumber} : decimalColumn(name, size >> 16, size & 0xffff);
  case oid::date:
  case oid::time:
  case oid::timetz:
    return {name, Type::Date};
  case oid::timestamp:
  case oid::timestamptz:
    return {name, dialect.hasTimestamp ? Type::Timestamp : Type::Date, modifier < 0 ? 6 : modifier};
  case oid::character:
    return {name, Type::String, 1};
  case oid::name:
    return {name, Type::String, 63};
  case oid::bpchar:
  case oid::varchar:
    return {name, Type::String, modifier < 0 ? -1 : size};
  default:
    return {name, Type::String};
  }
}

Value cellAt(const Reply &reply, int row, size_t column) {
  const int index = static_cast<int>(column);
  if (pq().PQgetisnull(reply.get(), row, index))
    return {};
  return Text(pq().PQgetvalue(reply.get(), row, index), pq().PQgetlength(reply.get(), row, index));
}

/// The rows of a COPY, or of a query in single-row mode.
class Stream final : public TabbedCursor {
public:
  Stream(Postgres &server, const Columns &columns, bool isCopy, int64_t limit)
      : TabbedCursor(columns, server.codec), server_(server), isCopy_(isCopy), left_(limit > 0 ? limit : INT64_MAX) {}

  ~Stream() override {
    if (hasEnded_)
      return;
    PGcancel *request = pq().PQgetCancel(server_.wire);
    char ignored[256];
    pq().PQcancel(request, ignored, sizeof ignored);
    pq().PQfreeCancel(request);
    try {
      for (std::string chunk; fetch(chunk);) {
      }
    } catch (const Error &) { // NOLINT(bugprone-empty-catch): this is the cancellation.
    }
  }

  bool fetch(std::string &chunk) override {
    chunk.clear();
    while (!hasEnded_ && chunk.size() < chunkSize)
      isCopy_ ? takeCopied(chunk) : takeRow(chunk);
    return !chunk.empty();
  }

private:
  void takeCopied(std::string &chunk) {
    char *row;
    const int size = pq().PQgetCopyData(server_.wire, &row, false);
    if (size < 0)
      return end(nullptr);
    chunk.append(row, size);
    pq().PQfreemem(row);
  }

  void takeRow(std::string &chunk) {
    Reply reply = server_.next();
    if (pq().PQresultStatus(reply.get()) != PGRES_SINGLE_TUPLE)
      return end(std::move(reply));
    if (left_-- > 0)
      appendRow(chunk, [&](size_t column) { return cellAt(reply, 0, column); });
  }

  void end(Reply last) {
    hasEnded_ = true;
    server_.finish(std::move(last));
  }

  Postgres &server_;
  bool isCopy_, hasEnded_ = false;
  int64_t left_;
};

class Prepared final : public Statement {
public:
  Prepared(Postgres &server, std::string name, const std::string &sql, std::span<const Type> types)
      : server_(server), name_(std::move(name)), types_(types.begin(), types.end()), texts_(types.size()) {
    numberParameters(sql);
    for (Type type : types)
      oids_.push_back(server.oidOf(type));
    checked(pq().PQprepare(server.wire, name_.c_str(), sql_.c_str(), count(), oids_.data()));
    const Reply description = checked(pq().PQdescribePrepared(server.wire, name_.c_str()));
    for (int index = 0; index < pq().PQnfields(description.get()); ++index)
      columns_.push_back(columnAt(description, index, server.dialect));
  }

  void execute(RowSpan parameters, Result &out) override {
    out.clear();
    out.width = columns_.size();
    server_.checkSent(pq().PQenterPipelineMode(server_.wire));
    size_t sent = 0;
    for (; sent < parameters.count && bind(parameters[sent]); ++sent)
      server_.checkSent(
          pq().PQsendQueryPrepared(server_.wire, name_.c_str(), count(), texts_.data(), nullptr, nullptr, 0));
    server_.checkSent(pq().PQpipelineSync(server_.wire));

    // Each statement's reply is followed by a null. A deferred constraint may add a failure before the end.
    std::vector<Reply> replies;
    for (Reply reply; pq().PQresultStatus((reply = server_.next()).get()) != PGRES_PIPELINE_SYNC;)
      if (reply)
        replies.push_back(std::move(reply));
      else if (pq().PQstatus(server_.wire) != CONNECTION_OK)
        server_.raise(nullptr);
    server_.checkSent(pq().PQexitPipelineMode(server_.wire));
    for (const Reply &reply : replies)
      collect(reply, out);
    if (sent < parameters.count)
      throw zeroByte();
  }

  std::unique_ptr<Cursor> stream(const Value *parameters, int64_t limit, bool interleaved) override {
    if (!bind(parameters))
      throw zeroByte();
    const std::vector<std::string> words = server_.dialect.words(sql_);
    const auto has = [&](const char *word) { return std::ranges::count(words, word) > 0; };
    const bool canNest = has("select") && (words[0] == "select" || words[0] == "with") &&
                         std::ranges::none_of(std::initializer_list{"insert", "update", "delete", "into"}, has);
    const bool isCopy = canNest && types_.empty();
    const std::string query = canNest && limit > 0 ? cat("SELECT * FROM (", sql_, ") q LIMIT ", limit) : sql_;
    if (isCopy) {
      server_.startCopy(cat("COPY (", query, ") TO STDOUT"));
    } else {
      server_.checkSent(pq().PQsendQueryParams(server_.wire, query.c_str(), count(), oids_.data(), texts_.data(),
                                               nullptr, nullptr, 0));
      pq().PQsetSingleRowMode(server_.wire);
    }
    auto cursor = std::make_unique<Stream>(server_, columns_, isCopy, limit);
    return interleaved ? prefetched(std::move(cursor)) : std::move(cursor);
  }

private:
  int count() const { return static_cast<int>(types_.size()); }
  static Refusal zeroByte() { return Refusal("PostgreSQL cannot take a text that holds a zero byte"); }

  Reply checked(PGresult *result) const {
    Reply reply(result);
    if (isFailure(reply))
      server_.raise(reply);
    return reply;
  }

  /// Each `?` becomes `$n`, and as in JDBC `??` is the operator `?`.
  void numberParameters(const std::string &given) {
    const std::vector<std::string> statements = server_.dialect.statements(given);
    const std::string &sql = statements.size() == 1 ? statements[0] : given;
    size_t copied = 0, found = 0;
    for (size_t at : server_.dialect.placeholders(sql))
      if (at >= copied) {
        const bool isOperator = sql[at + 1] == '?';
        sql_ += cat(Text(sql).substr(copied, at - copied), isOperator ? "?" : cat("$", ++found, " "));
        copied = at + 1 + isOperator;
      }
    sql_ += sql.substr(copied);
    if (found != types_.size())
      throw Refusal("the statement has ", found, " parameters, but is given ", types_.size(), " values");
  }

  /// False if a text holds a zero byte, at which libpq would cut it short.
  bool bind(const Value *row) {
    arena_.clear();
    for (size_t index = 0; index < types_.size(); ++index) {
      texts_[index] = nullptr;
      if (row[index].isNull())
        continue;
      arena_.begin();
      server_.codec.write(row[index], types_[index], arena_);
      if (arena_.current().find('\0') != Text::npos)
        return false;
      arena_.append('\0');
      texts_[index] = arena_.current().data();
    }
    return true;
  }

  void collect(const Reply &reply, Result &out) const {
    if (isFailure(reply))
      server_.raise(reply);
    const int rows = pq().PQntuples(reply.get());
    out.executions.push_back({out.size(), static_cast<size_t>(rows), rowsAffected(reply)});
    for (int row = 0; row < rows; ++row)
      for (size_t column = 0; column < columns_.size(); ++column) {
        const Value cell = cellAt(reply, row, column);
        out.values.push_back(
            cell.isNull() ? cell : server_.codec.read(out.text.copy(cell.text()), columns_[column], out.text));
      }
  }

  Postgres &server_;
  std::string name_, sql_;
  std::vector<Type> types_;
  std::vector<Oid> oids_;
  std::vector<const char *> texts_;
  TextBuilder arena_;
};

} // namespace

std::unique_ptr<Statement> Postgres::prepare(const std::string &sql, std::span<const Type> parameters) {
  return std::make_unique<Prepared>(*this, cat("ktrc_", ++statements_), sql, parameters);
}

} // namespace ktrc::rt::db::postgres
