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
    const int size = server_.nextCopied(row);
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

/// Appends a row's cells from `first` on.
void decodeRow(const Postgres &server, const Reply &reply, int row, size_t first, const Columns &columns, Result &out) {
  for (size_t column = 0; column < columns.size(); ++column)
    out.values.push_back(server.codec.readCopy(cellAt(reply, row, first + column), columns[column], out.text));
}

Refusal zeroByte() { return Refusal("PostgreSQL cannot take a text that holds a zero byte"); }

/// Unspecified for an uncommon type.
Oid arrayOf(Oid element) {
  constexpr std::pair<Oid, Oid> arrays[] = {
      {oid::boolean, 1000}, {oid::bytea, 1001},     {oid::int2, 1005},    {oid::int4, 1007},       {oid::text, 1009},
      {oid::bpchar, 1014},  {oid::varchar, 1015},   {oid::int8, 1016},    {oid::float8, 1022},     {oid::date, 1182},
      {oid::time, 1183},    {oid::timestamp, 1115}, {oid::numeric, 1231}, {oid::timestamptz, 1185}};
  const auto *found = std::ranges::find(arrays, element, &std::pair<Oid, Oid>::first);
  return found == std::end(arrays) ? oid::unspecified : found->second;
}

/// Takes each parameter as an array. It is planned anew each time, as the table may be growing from nothing.
class SetStatement final : public Statement {
public:
  SetStatement(Postgres &server, const std::string &sql, size_t sourceAt, std::vector<Type> types,
               std::vector<Oid> arrays, Columns columns)
      : server_(server), sql_(sql), types_(std::move(types)), arrays_(std::move(arrays)) {
    columns_ = std::move(columns);
    std::vector<std::string> parameters, names;
    for (size_t number = 1; number <= types_.size(); ++number) {
      // A planner that could count the rows would hash the whole table for a few hundred of them.
      parameters.push_back(cat("(SELECT $", number, ")"));
      names.push_back(cat("ktrc_", number));
    }
    sql_.insert(sourceAt, cat("unnest(", join(parameters, ", "), ") WITH ORDINALITY ktrc_set (", join(names, ", "),
                              ", ktrc_row)"));
    const std::vector<size_t> places = server.dialect.placeholders(sql_);
    for (size_t index = places.size(); index-- > 0;)
      sql_.replace(places[index], 1, names.at(index));
  }

  void execute(RowSpan parameters, Result &out) override {
    out.clear();
    out.width = columns_.size();
    arena_.clear();
    std::vector<const char *> texts(types_.size());
    for (size_t index = 0; index < types_.size(); ++index)
      texts[index] = arrayText(parameters, index);
    server_.checkSent(pq().PQsendQueryParams(server_.wire, sql_.c_str(), static_cast<int>(texts.size()), arrays_.data(),
                                             texts.data(), nullptr, nullptr, 0));
    const Reply reply = server_.finish();
    out.executions.resize(parameters.count);
    for (int row = 0, rows = pq().PQntuples(reply.get()); row < rows; ++row) {
      Result::Execution &execution = out.executions.at(toInteger(cellAt(reply, row, 0).text()).value_or(0) - 1);
      if (execution.rows++ == 0)
        execution.firstRow = row;
      decodeRow(server_, reply, row, 1, columns_, out);
    }
  }

  std::unique_ptr<Cursor> stream(const Value *, int64_t, bool) override { throw Error("a set cannot be streamed"); }

private:
  const char *arrayText(RowSpan rows, size_t index) {
    arena_.begin();
    for (size_t row = 0; row < rows.count; ++row) {
      arena_.append(row == 0 ? '{' : ',');
      if (const Value value = rows[row][index]; value.isNull())
        arena_.append("NULL");
      else
        appendElement(value, types_[index]);
    }
    arena_.append('}');
    arena_.append('\0');
    return arena_.current().data();
  }

  void appendElement(Value value, Type type) {
    element_.clear();
    element_.begin();
    server_.codec.write(value, type, element_);
    arena_.append('"');
    for (const char byte : element_.current()) {
      if (byte == '\0')
        throw zeroByte();
      if (byte == '"' || byte == '\\')
        arena_.append('\\');
      arena_.append(byte);
    }
    arena_.append('"');
  }

  Postgres &server_;
  std::string sql_;
  std::vector<Type> types_;
  std::vector<Oid> arrays_;
  TextBuilder arena_, element_;
};

class Prepared final : public Statement {
public:
  Prepared(Postgres &server, std::string name, const std::string &sql, std::span<const Type> types)
      : server_(server), name_(std::move(name)), types_(types.begin(), types.end()), texts_(types.size()) {
    numberParameters(sql);
    for (Type type : types)
      oids_.push_back(server.oidOf(type));
    server.checkSent(pq().PQsendPrepare(server.wire, name_.c_str(), sql_.c_str(), count(), oids_.data()));
    server.finish();
    const Reply description = describe();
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
    const auto has = [&](const char *word) { return std::ranges::contains(words, word); };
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

  std::unique_ptr<Statement> forSets(const std::string &sql, size_t sourceAt) override {
    const Reply description = describe();
    std::vector<Oid> arrays(types_.size());
    for (int index = 0; index < count(); ++index)
      arrays[index] = arrayOf(pq().PQparamtype(description.get(), index));
    if (arrays.empty() || std::ranges::contains(arrays, oid::unspecified))
      return nullptr;
    return std::make_unique<SetStatement>(server_, sql, sourceAt, types_, arrays, columns_);
  }

private:
  int count() const { return static_cast<int>(types_.size()); }

  Reply describe() const {
    server_.checkSent(pq().PQsendDescribePrepared(server_.wire, name_.c_str()));
    return server_.finish();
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
    checkParameterCount(found, types_.size());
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
      decodeRow(server_, reply, row, 0, columns_, out);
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
