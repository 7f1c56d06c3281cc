// Any database that has a driver for unixODBC.
#include "runtime/db/drivers/odbc/buffers.h"
#include "runtime/db/drivers/odbc/catalog.h"
#include "runtime/db/drivers/odbc/connection_string.h"
#include "runtime/db/routine.h"
#include "runtime/memory/row_codec.h"

#include <deque>

namespace ktrc::rt::db {
namespace odbc {
namespace {

/// Frees the connection for another statement, however an execution ends.
class OpenResults {
public:
  explicit OpenResults(const Handle &statement) : statement_(statement) {}
  OpenResults(const OpenResults &) = delete;
  ~OpenResults() { lib().SQLFreeStmt(statement_, SQL_CLOSE); }

  bool hasRows() const {
    SQLSMALLINT columns = 0;
    statement_.check(lib().SQLNumResultCols(statement_, &columns));
    return columns > 0;
  }
  int64_t affected() const {
    SQLLEN count = 0;
    lib().SQLRowCount(statement_, &count);
    return std::max<int64_t>(count, 0);
  }
  bool next() const { return statement_.check(lib().SQLMoreResults(statement_)); }
  /// A batch may give counts before its rows.
  void seekRows(size_t columns) const {
    SQLSMALLINT actual = 0;
    while (statement_.check(lib().SQLNumResultCols(statement_, &actual)) && actual == 0 && next()) {
    }
    if (static_cast<size_t>(actual) != columns)
      throw Error("the query gives other columns than the database described");
  }
  /// The failure of a later statement of a batch or a procedure shows only now.
  void drain() const {
    while (next()) {
    }
  }

private:
  const Handle &statement_;
};

struct PreparedHandle : Handle {
  PreparedHandle(const Channel &channel, Text sql) : Handle(SQL_HANDLE_STMT, &channel.connection) {
    refuseZeroByte(sql);
    check(lib().SQLPrepareW(*this, toWide(sql).data(), SQL_NTS));
  }
};

/// Its chunks are encoded rows.
class Rows final : public Cursor {
public:
  Rows(const Handle &statement, Reader &reader, int64_t limit)
      : results_(std::in_place, statement), reader_(reader), left_(limit > 0 ? limit : INT64_MAX) {
    results_->seekRows(reader.columns().size());
    for (const Column &column : reader.columns())
      types_.push_back(column.type);
    block_.width = types_.size();
  }

  bool fetch(std::string &chunk) override {
    constexpr size_t chunkSize = 256 << 10;
    encoded_.clear();
    while (results_ && encoded_.size() < chunkSize) {
      block_.clear();
      const bool hasEnded = !reader_.fetch(block_);
      for (size_t row = 0; row < block_.size() && left_ > 0; ++row, --left_)
        encodeRow(encoded_, types_, block_[row]);
      if (hasEnded)
        results_->drain();
      if (hasEnded || left_ == 0)
        results_.reset();
    }
    chunk = encoded_.current();
    return !chunk.empty();
  }

  void decode(std::string &chunk, Result &out) const override {
    out.clear();
    out.width = types_.size();
    for (const char *next = chunk.data(), *end = next + chunk.size(); next < end;) {
      out.values.resize(out.values.size() + out.width);
      next = decodeRow(next, types_, &out.values[out.values.size() - out.width]);
    }
  }

private:
  std::optional<OpenResults> results_;
  Reader &reader_;
  int64_t left_;
  std::vector<Type> types_;
  Result block_;
  TextBuilder encoded_;
};

class Prepared final : public Statement {
public:
  Prepared(const Channel &channel, const std::string &sql, std::span<const Type> types)
      : channel_(channel), handle_(channel, sql) {
    checkParameterCount(channel.dialect.placeholders(sql).size(), types.size());
    for (const Type type : types)
      parameters_.emplace_back(channel, type);
    // A driver may need the parameters' types to describe the columns.
    const std::vector<Value> nulls(types.size());
    bind(RowSpan{nulls.data()});
    columns_ = reader_.emplace(channel, handle_).columns();
    takesArrays_ = columns_.empty() && !types.empty() && setArraySize(2) && setArraySize(1);
  }

  void execute(RowSpan rows, Result &out) override {
    out.clear();
    out.width = columns_.size();
    for (size_t first = 0, count; first < rows.count; first += count) {
      count = rowsAtOnce(rows.slice(first, rows.count - first));
      count > 1 ? executeArray(rows.slice(first, count), out) : executeOne(rows[first], out);
    }
  }

  std::unique_ptr<Cursor> stream(const Value *parameters, int64_t limit, bool interleaved) override {
    lib().SQLSetStmtAttrW(handle_, SQL_ATTR_MAX_ROWS, asAttribute(std::max<int64_t>(limit, 0)), 0);
    start(parameters);
    auto rows = std::make_unique<Rows>(handle_, *reader_, limit);
    return interleaved ? prefetched(std::move(rows)) : std::move(rows);
  }

private:
  bool setArraySize(size_t rows) {
    return rows == arraySize_ ||
           lib().SQLSetStmtAttrW(handle_, SQL_ATTR_PARAMSET_SIZE, asAttribute(arraySize_ = rows), 0) == SQL_SUCCESS;
  }

  void bind(RowSpan rows) {
    setArraySize(rows.count);
    for (size_t at = 0; at < parameters_.size(); ++at)
      parameters_[at].bind(handle_, at + 1, rows, at);
  }

  /// A driver may go on after a row of an array is refused, which only a transaction can undo. Each cell of an array
  /// is as wide as its widest.
  size_t rowsAtOnce(RowSpan rows) {
    if (!takesArrays_ || !channel_.inTransaction)
      return 1;
    constexpr size_t arrayBytes = 4 << 20;
    widths_.assign(parameters_.size(), 0);
    for (size_t row = 0; row < std::min(rows.count, statuses_.size()); ++row) {
      size_t rowBytes = 0;
      for (size_t at = 0; at < parameters_.size(); ++at)
        rowBytes += widths_[at] = std::max(widths_[at], parameters_[at].widthOf(rows[row][at]));
      if (row > 0 && rowBytes * (row + 1) > arrayBytes)
        return row;
    }
    return std::min(rows.count, statuses_.size());
  }

  void start(const Value *row) {
    bind(RowSpan{row});
    handle_.check(lib().SQLExecute(handle_));
  }

  void executeOne(const Value *row, Result &out) {
    const OpenResults results(handle_);
    start(row);
    const size_t first = out.size();
    const int64_t affected = results.affected();
    if (!columns_.empty())
      for (results.seekRows(columns_.size()); reader_->fetch(out);) {
      }
    results.drain();
    out.executions.push_back({first, out.size() - first, affected});
  }

  /// The rows affected are not known for each execution.
  void executeArray(RowSpan rows, Result &out) {
    const OpenResults results(handle_);
    bind(rows);
    const std::span statuses = std::span(statuses_).first(rows.count);
    std::ranges::fill(statuses, SQL_PARAM_UNUSED);
    handle_.check(lib().SQLSetStmtAttrW(handle_, SQL_ATTR_PARAM_STATUS_PTR, statuses.data(), 0));
    // The refusal of some rows may be reported as a mere warning, and with any of the results.
    for (SQLRETURN status = lib().SQLExecute(handle_);; status = lib().SQLMoreResults(handle_)) {
      if (std::ranges::contains(statuses, SQL_PARAM_ERROR))
        handle_.raise();
      if (!handle_.check(status))
        break;
    }
    out.executions.resize(out.executions.size() + rows.count);
  }

  const Channel &channel_;
  const PreparedHandle handle_;
  std::deque<Parameter> parameters_;
  std::optional<Reader> reader_;
  bool takesArrays_;
  size_t arraySize_ = 1;
  std::vector<size_t> widths_;
  std::array<SQLUSMALLINT, 1024> statuses_{};
};

class Procedure final : public Statement {
public:
  Procedure(const Channel &channel, const Routine &routine) : routine_(routine), handle_(channel, escapeFor(routine)) {
    columns_ = routine.outputs();
    for (const Routine::Argument &argument : routine.arguments)
      parameters_.emplace_back(channel, argument.column.type);
  }

  void execute(RowSpan rows, Result &out) override {
    out.clear();
    out.width = columns_.size();
    for (size_t row = 0; row < rows.count; ++row) {
      bind(rows[row]);
      const OpenResults results(handle_);
      handle_.check(lib().SQLExecute(handle_));
      results.drain();
      for (size_t at = 0; at < parameters_.size(); ++at)
        if (routine_.arguments[at].isOutput)
          out.values.push_back(parameters_[at].result(routine_.arguments[at].column, out.text));
      out.executions.push_back({row, out.width > 0, 0});
    }
  }

  std::unique_ptr<Cursor> stream(const Value *, int64_t, bool) override { throw Error("a call cannot be streamed"); }

private:
  static std::string escapeFor(const Routine &routine) {
    const std::vector<std::string> marks(routine.arguments.size() - routine.hasResult, "?");
    return cat(routine.hasResult ? "{? = call " : "{call ", routine.name, "(", join(marks, ", "), ")}");
  }

  void bind(const Value *inputs) {
    const Value none;
    for (size_t at = 0; at < parameters_.size(); ++at) {
      const auto &[column, isInput, isOutput] = routine_.arguments[at];
      parameters_[at].bind(handle_, at + 1, RowSpan{isInput ? inputs++ : &none}, 0,
                           !isOutput ? SQL_PARAM_INPUT
                           : isInput ? SQL_PARAM_INPUT_OUTPUT
                                     : SQL_PARAM_OUTPUT);
    }
  }

  const Routine routine_;
  const PreparedHandle handle_;
  std::deque<Parameter> parameters_;
};

class Odbc final : public Connection {
public:
  Odbc(const Address &address, const Dialect &given) : Connection(given), channel_{dialect, {address.zone}} {
    const Handle &connection = channel_.connection;
    const int64_t timeout = toInteger(address.option("loginTimeout")).value_or(15);
    lib().SQLSetConnectAttrW(connection, SQL_ATTR_LOGIN_TIMEOUT, asAttribute(timeout), 0);
    std::vector<SQLWCHAR> text = toWide(connectionString(address, *dialect.vendor, installedDrivers()));
    if (!SQL_SUCCEEDED(lib().SQLDriverConnectW(connection, nullptr, text.data(), SQL_NTS, nullptr, 0, nullptr,
                                               SQL_DRIVER_NOPROMPT)))
      throw address.unreachable(connection.diagnosis().message);
    constexpr SQLUINTEGER needed = SQL_GD_BLOCK | SQL_GD_BOUND;
    // MariaDB's driver claims this too, but cannot position itself within a block.
    channel_.rereadsCells = (info<SQLUINTEGER>(SQL_GETDATA_EXTENSIONS) & needed) == needed &&
                            (info<SQLUINTEGER>(SQL_FORWARD_ONLY_CURSOR_ATTRIBUTES1) & SQL_CA1_POS_POSITION) &&
                            dialect.product != Product::MySql;
  }

  ~Odbc() override {
    if (channel_.inTransaction)
      lib().SQLEndTran(SQL_HANDLE_DBC, channel_.connection, SQL_ROLLBACK);
    lib().SQLDisconnect(channel_.connection);
  }

  int64_t execute(const std::string &sql) override {
    refuseZeroByte(sql);
    const Handle statement(SQL_HANDLE_STMT, &channel_.connection);
    const OpenResults results(statement);
    if (!statement.check(lib().SQLExecDirectW(statement, toWide(sql).data(), SQL_NTS)) &&
        dialect.statements(sql).size() < 2)
      return 0;
    const bool hasRows = results.hasRows();
    int64_t rows = hasRows ? 0 : results.affected();
    while (hasRows && statement.check(lib().SQLFetch(statement)))
      ++rows;
    results.drain();
    return rows;
  }

  std::unique_ptr<Statement> prepare(const std::string &sql, std::span<const Type> parameters) override {
    return std::make_unique<Prepared>(channel_, sql, parameters);
  }
  std::unique_ptr<Statement> prepareCall(const Routine &routine) override {
    return std::make_unique<Procedure>(channel_, routine);
  }
  bool inTransaction() const override { return channel_.inTransaction; }
  std::vector<CatalogEntry> list(const CatalogQuery &query) override {
    if (dialect.product <= Product::Sqlite)
      return Connection::list(query);
    // Without a schema, Oracle would list those of all users.
    const bool isOwn = dialect.product == Product::Oracle && query.schema.empty();
    return listObjects(channel_, {query.kind, isOwn ? userName() : query.schema, query.table});
  }

private:
  void control(Control step) override {
    const Handle &connection = channel_.connection;
    if (step == Control::Commit || step == Control::Rollback) {
      connection.check(
          lib().SQLEndTran(SQL_HANDLE_DBC, connection, step == Control::Commit ? SQL_COMMIT : SQL_ROLLBACK));
    } else if (step != Control::Begin) {
      return Connection::control(step);
    }
    const bool begins = step == Control::Begin;
    connection.check(lib().SQLSetConnectAttrW(connection, SQL_ATTR_AUTOCOMMIT,
                                              asAttribute(begins ? SQL_AUTOCOMMIT_OFF : SQL_AUTOCOMMIT_ON), 0));
    channel_.inTransaction = begins;
  }

  template <class T>
  T info(SQLUSMALLINT kind) const {
    T value = 0;
    lib().SQLGetInfoW(channel_.connection, kind, &value, sizeof value, nullptr);
    return value;
  }

  std::string userName() const {
    SQLWCHAR name[256] = {};
    channel_.connection.check(lib().SQLGetInfoW(channel_.connection, SQL_USER_NAME, name, sizeof name, nullptr));
    return fromWide(name);
  }

  std::vector<std::string> installedDrivers() const {
    std::vector<std::string> names;
    SQLCHAR name[256], attributes[1024];
    SQLSMALLINT length;
    while (SQL_SUCCEEDED(lib().SQLDrivers(channel_.environment, names.empty() ? SQL_FETCH_FIRST : SQL_FETCH_NEXT, name,
                                          sizeof name, &length, attributes, sizeof attributes, &length)))
      names.emplace_back(reinterpret_cast<const char *>(name));
    return names;
  }

  Channel channel_;
};

} // namespace
} // namespace odbc

std::unique_ptr<Connection> openOdbc(const Address &address, const Dialect &dialect) {
  auto connection = std::make_unique<odbc::Odbc>(address, dialect);
  // Decimals cross as text.
  if (dialect.product == Product::Oracle)
    connection->execute("ALTER SESSION SET NLS_NUMERIC_CHARACTERS = '.,'");
  if (dialect.product == Product::PostgreSql)
    connection->execute(postgres::sessionSetup(address, dialect));
  return connection;
}

} // namespace ktrc::rt::db
