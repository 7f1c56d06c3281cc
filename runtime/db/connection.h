// One interface to every database. A driver loads its client library when a connection first needs it.
#pragma once

#include "runtime/base/variables.h"
#include "runtime/db/dialect.h"
#include "runtime/value/text_builder.h"

#include <memory>
#include <span>

namespace ktrc::rt::db {

struct CatalogEntry;
struct CatalogQuery;
struct Routine;

/// The database refused a statement or a row. The connection is still usable, after a rollback. Whatever else goes
/// wrong, such as a lost connection, is a plain Error, which no error hop should catch.
struct Refusal : Error {
  using Error::Error;
};

/// No connection could be made.
struct Unreachable : Error {
  using Error::Error;
};

/// A column of a result, as PDI sees it.
struct Column {
  std::string name;
  Type type = Type::String;
  int length = -1, precision = -1;

  bool operator==(const Column &) const = default;
};
using Columns = std::vector<Column>;

Settings toSettings(const Columns &columns);
Columns columnsFrom(const Settings &settings);

/// Rows of Values, which own their text.
struct Result {
  /// What one execution of a statement gave.
  struct Execution {
    size_t firstRow, rows;
    /// The rows that it inserted, updated or deleted.
    int64_t affected;
  };

  size_t size() const { return width ? values.size() / width : 0; }
  const Value *operator[](size_t row) const { return values.data() + row * width; }
  void clear() { values.clear(), executions.clear(), text.clear(); }

  size_t width = 0;
  std::vector<Value> values;
  std::vector<Execution> executions;
  TextBuilder text;
};

/// `count` rows that lie `stride` Values apart, as in a Batch.
struct RowSpan {
  const Value *values = nullptr;
  size_t stride = 0, count = 1;

  const Value *operator[](size_t row) const { return values + row * stride; }
  RowSpan slice(size_t first, size_t size) const { return {(*this)[first], stride, size}; }
};

/// A result that is too large to hold. Chunks are fetched one at a time, and may then be decoded on many threads.
class Cursor {
public:
  virtual ~Cursor() = default;
  /// Replaces `chunk` with some more rows, in the driver's own form. False at the end.
  virtual bool fetch(std::string &chunk) = 0;
  /// Replaces the rows of `out`, which may point into the chunk. It may overwrite the chunk.
  virtual void decode(std::string &chunk, Result &out) const = 0;
};

/// A prepared statement. It must not outlive its connection.
class Statement {
public:
  virtual ~Statement() = default;
  /// Empty unless it gives rows.
  const Columns &columns() const { return columns_; }
  /// Throws an Error that names the difference, unless the columns are those that the program was compiled for. One
  /// whose type the database cannot tell is read as it was compiled.
  void expect(const Settings &compiled);

  /// Executes it for each row of parameters in turn, where possible without a round trip for each, and replaces the
  /// contents of `out`. After a Refusal, `out.executions` has those before the row refused. Call it inside a
  /// transaction if those are to count: outside one, they may or may not have been committed.
  virtual void execute(RowSpan parameters, Result &out) = 0;
  void execute(const Value *parameters, Result &out) { execute(RowSpan{parameters}, out); }
  /// Executes it once, for at most `limit` rows unless that is 0. Nothing else may use the connection until the cursor
  /// has ended or is destroyed, unless `interleaved` is set.
  virtual std::unique_ptr<Cursor> stream(const Value *parameters, int64_t limit, bool interleaved) = 0;

  /// A form that executes once for many rows of parameters, or null if there is none. `sql` has the same `?`s, which
  /// become columns of a relation that goes in at the offset `sourceAt`. A query must give that relation's column
  /// `ktrc_row` first, and be ordered by it. A Refusal is of all the rows, and `affected` is not set.
  virtual std::unique_ptr<Statement> forSets(const std::string & /*sql*/, size_t /*sourceAt*/) { return nullptr; }

protected:
  Columns columns_;
  /// The indexes of the columns whose type is a guess.
  std::vector<size_t> untyped_;
};

/// Inserts rows in bulk, with the same outcome as one INSERT for each.
class Loader {
public:
  virtual ~Loader() = default;
  /// Appends a row, in the driver's own form, to the current string. Any thread may call it at any time.
  virtual void encode(const Value *row, TextBuilder &out) const = 0;
  /// Sends whole encoded rows. Nothing else may use the connection until `finish`.
  virtual void send(Text rows) = 0;
  /// A Refusal is of all the rows since the last call.
  virtual void finish() = 0;

  /// Whether rows that are rolled back leave no trace, as they do in a sequence.
  bool isRepeatable = false;
};

/// For one thread at a time. Each statement commits by itself, except between `begin` and `commit`.
class Connection {
public:
  /// `settings` come from frontend/db/database.h.
  static std::unique_ptr<Connection> open(const Settings &settings, const Variables &variables);
  /// An open transaction is rolled back.
  virtual ~Connection() = default;

  /// Runs one statement without parameters, drops any rows, and gives the number of rows affected or read.
  virtual int64_t execute(const std::string &sql) = 0;
  /// Each `?` is a parameter of the given type. Nothing is run, so this also describes a query.
  virtual std::unique_ptr<Statement> prepare(const std::string &sql, std::span<const Type> parameters = {}) = 0;
  /// Its parameters are the routine's inputs, and its one row has the outputs. Only ODBC needs more than SQL for that.
  virtual std::unique_ptr<Statement> prepareCall(const Routine &) {
    throw Error("calling a procedure in this database is not supported");
  }
  virtual std::vector<CatalogEntry> list(const CatalogQuery &query);
  /// Null if only INSERT statements will do. The names are quoted already.
  virtual std::unique_ptr<Loader> load(const std::string & /*table*/, const std::vector<std::string> & /*columns*/,
                                       std::span<const Type> /*types*/) {
    return nullptr;
  }
  /// As `load`, for the server's own `verb`, whatever that does differently.
  virtual std::unique_ptr<Loader> loadWith(Text verb, const std::string & /*table*/,
                                           const std::vector<std::string> & /*columns*/, std::span<const Type>) {
    throw Error("loading with ", verb, " through this connection is not supported");
  }

  /// Whether rows of the table that differ in the `keys` may be looked up and written in any order: nothing reacts to a
  /// write, a key's column tells apart whatever values of its type differ, and no `updated` column is unique. The names
  /// are quoted already.
  virtual bool isolatesKeys(const std::string & /*table*/, const Columns & /*keys*/,
                            const std::vector<std::string> & /*updated*/) {
    return false;
  }
  /// Whether it is waiting for a lock, for a database that has no server to ask. Any thread may call it at any time.
  virtual bool isLockedOut() const { return false; }

  // `begin` does nothing inside a transaction, and the other two nothing outside one.
  void begin();
  void commit();
  void rollback();
  virtual bool inTransaction() const = 0;

  /// Runs the action inside a transaction's savepoint. If it is refused, undoes it and gives the reason.
  template <class Action>
  std::optional<std::string> attempt(Action action) {
    control(Control::Save);
    std::optional<std::string> reason;
    try {
      action();
    } catch (const Refusal &refusal) {
      reason = refusal.what();
      control(Control::Undo);
    }
    control(Control::Release);
    return reason;
  }

  const Dialect dialect;

protected:
  explicit Connection(Dialect dialect) : dialect(std::move(dialect)) {}
  virtual void control(Control step);
};

} // namespace ktrc::rt::db
