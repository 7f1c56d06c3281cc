// SQLite.
#include "runtime/base/files.h"
#include "runtime/db/drivers/driver.h"
#include "runtime/simd/utf8.h"

#include <atomic>
#include <sqlite3.h>
#include <unistd.h>
#include <utility>

namespace ktrc::rt::db {
namespace {

struct Libsqlite : ClientLibrary {
  Libsqlite() : ClientLibrary("libsqlite3.so.0", "libsqlite3-0") {}
  KTRC_IMPORT(sqlite3_bind_blob64);
  KTRC_IMPORT(sqlite3_bind_double);
  KTRC_IMPORT(sqlite3_bind_int64);
  KTRC_IMPORT(sqlite3_bind_null);
  KTRC_IMPORT(sqlite3_bind_parameter_count);
  KTRC_IMPORT(sqlite3_bind_text64);
  KTRC_IMPORT(sqlite3_busy_handler);
  KTRC_IMPORT(sqlite3_changes);
  KTRC_IMPORT(sqlite3_close_v2);
  KTRC_IMPORT(sqlite3_column_blob);
  KTRC_IMPORT(sqlite3_column_bytes);
  KTRC_IMPORT(sqlite3_column_count);
  KTRC_IMPORT(sqlite3_column_decltype);
  KTRC_IMPORT(sqlite3_column_double);
  KTRC_IMPORT(sqlite3_column_int64);
  KTRC_IMPORT(sqlite3_column_name);
  KTRC_IMPORT(sqlite3_column_type);
  KTRC_IMPORT(sqlite3_errcode);
  KTRC_IMPORT(sqlite3_errmsg);
  KTRC_IMPORT(sqlite3_finalize);
  KTRC_IMPORT(sqlite3_get_autocommit);
  KTRC_IMPORT(sqlite3_open);
  KTRC_IMPORT(sqlite3_prepare_v2);
  KTRC_IMPORT(sqlite3_reset);
  KTRC_IMPORT(sqlite3_step);
  KTRC_IMPORT(sqlite3_stmt_readonly);
};

const Libsqlite &lib() {
  static const Libsqlite library;
  return library;
}

class Sqlite final : public Connection {
public:
  /// Loading the library may fail, which the destructor must not.
  Sqlite(const Dialect &dialect, TimeZone zone) : Connection(dialect), codec{zone, true} { lib(); }
  ~Sqlite() override { lib().sqlite3_close_v2(handle); }

  int64_t execute(const std::string &sql) override;
  std::unique_ptr<Statement> prepare(const std::string &sql, std::span<const Type> parameters) override;
  bool inTransaction() const override { return !lib().sqlite3_get_autocommit(handle); }

  bool isLockedOut() const override { return isWaiting; }

  /// SQLite's busy handler. The time-out runs only while no other connection of the process gets anything done.
  static int awaitLock(void *self, int tries) {
    Sqlite &file = *static_cast<Sqlite *>(self);
    const uint64_t seen = progress;
    if (std::exchange(file.progressSeen_, seen) != seen || tries == 0)
      file.waited_ = 0;
    constexpr int pause = 2;
    file.isWaiting = true;
    usleep(pause * 1000);
    return (file.waited_ += pause) <= file.patience;
  }

  [[noreturn]] void raise() const {
    const int code = lib().sqlite3_errcode(handle);
    if (code == SQLITE_ERROR || code == SQLITE_CONSTRAINT || code == SQLITE_MISMATCH || code == SQLITE_TOOBIG)
      throw Refusal(lib().sqlite3_errmsg(handle));
    throw Error("the database failed: ", lib().sqlite3_errmsg(handle));
  }

  sqlite3 *handle = nullptr;
  const TextCodec codec;
  /// In milliseconds.
  int64_t patience = 0;
  std::atomic<bool> isWaiting = false;
  static inline std::atomic<uint64_t> progress = 0;

private:
  uint64_t progressSeen_ = 0;
  int64_t waited_ = 0;
};

/// The first statement of a text.
class Program {
public:
  Program(Sqlite &file, const char *&sql) : file_(file) {
    if (lib().sqlite3_prepare_v2(file.handle, sql, -1, &handle, &sql) != SQLITE_OK)
      file.raise();
  }
  Program(const Program &) = delete;
  ~Program() { lib().sqlite3_finalize(handle); }

  /// Whether there is another row.
  bool step() const {
    const int status = handle ? lib().sqlite3_step(handle) : SQLITE_DONE;
    file_.isWaiting.store(false, std::memory_order_relaxed);
    if (status != SQLITE_ROW)
      ++Sqlite::progress;
    if (status != SQLITE_ROW && lib().sqlite3_reset(handle) != SQLITE_OK)
      file_.raise();
    return status == SQLITE_ROW;
  }

  sqlite3_stmt *handle = nullptr;

private:
  Sqlite &file_;
};

Column declaredColumn(const std::string &name, const std::string &type, const Dialect &dialect) {
  const auto has = [&](const char *part) { return type.contains(part); };
  const size_t open = type.find('(');
  const std::vector<Text> sizes =
      split(open == type.npos ? "" : Text(type).substr(open + 1, type.find(')') - open - 1), ',');
  const auto size = [&](size_t at, int otherwise) {
    return static_cast<int>(at < sizes.size() ? toInteger(trimmed(sizes[at])).value_or(otherwise) : otherwise);
  };
  if (has("int"))
    return {name, Type::Integer, has("big") ? 15 : 9, 0};
  if (has("bool"))
    return {name, Type::Boolean};
  if (has("blob"))
    return {name, Type::Binary};
  if (has("date") || has("timestamp"))
    return {name, has("timestamp") && dialect.hasTimestamp ? Type::Timestamp : Type::Date};
  if ((has("dec") || has("numeric")) && size(0, 0) > 0)
    return decimalColumn(name, size(0, 0), size(1, 0));
  if (has("dec") || has("num") || has("real") || has("floa") || has("doub"))
    return {name, Type::Number};
  return {name, Type::String, size(0, -1)};
}

class Prepared final : public Statement {
public:
  Prepared(Sqlite &file, const char *sql, std::span<const Type> types)
      : file_(file), program_(file, sql), types_(types.begin(), types.end()) {
    if (!file.dialect.statements(sql).empty())
      throw Refusal("there is more than one statement");
    checkParameterCount(lib().sqlite3_bind_parameter_count(program_.handle), types.size());
    describe();
  }

  void execute(RowSpan parameters, Result &out) override {
    out.clear();
    out.width = columns_.size();
    for (size_t row = 0; row < parameters.count; ++row) {
      bind(parameters[row]);
      const size_t first = out.size();
      while (program_.step())
        for (size_t column = 0; column < columns_.size(); ++column)
          out.values.push_back(file_.codec.readCopy(cellAt(column), columns_[column], out.text));
      out.executions.push_back({first, out.size() - first, lib().sqlite3_changes(file_.handle)});
    }
  }

  std::unique_ptr<Cursor> stream(const Value *parameters, int64_t limit, bool) override {
    bind(parameters);
    return std::make_unique<Rows>(*this, limit);
  }

private:
  class Rows final : public TabbedCursor {
  public:
    Rows(Prepared &query, int64_t limit)
        : TabbedCursor(query.columns_, query.file_.codec), query_(query), left_(limit > 0 ? limit : INT64_MAX) {}

    bool fetch(std::string &chunk) override {
      for (chunk.clear(); left_ > 0 && chunk.size() < chunkSize; --left_)
        if (query_.program_.step())
          appendRow(chunk, [&](size_t column) { return query_.cellAt(column); });
        else
          left_ = 0;
      if (left_ <= 0)
        lib().sqlite3_reset(query_.program_.handle);
      return !chunk.empty();
    }

  private:
    Prepared &query_;
    int64_t left_;
  };

  /// Only a value can tell an expression's type, so for one of those a query is run as far as its first row.
  void describe() {
    std::optional<bool> hasRow;
    for (int index = 0; index < lib().sqlite3_column_count(program_.handle); ++index) {
      const std::string name = lib().sqlite3_column_name(program_.handle, index);
      if (const char *declared = lib().sqlite3_column_decltype(program_.handle, index)) {
        columns_.push_back(declaredColumn(name, asciiLower(declared), file_.dialect));
        continue;
      }
      const bool writes = !lib().sqlite3_stmt_readonly(program_.handle);
      if (!hasRow)
        hasRow = !writes && program_.step();
      const int stored = *hasRow  ? lib().sqlite3_column_type(program_.handle, index)
                         : writes ? SQLITE_INTEGER
                                  : SQLITE_TEXT;
      if (!*hasRow || stored == SQLITE_NULL)
        untyped_.push_back(index);
      const char *like = stored == SQLITE_TEXT    ? "text"
                         : stored == SQLITE_FLOAT ? "real"
                         : stored == SQLITE_BLOB  ? "blob"
                                                  : "int";
      columns_.push_back(declaredColumn(name, like, file_.dialect));
    }
    lib().sqlite3_reset(program_.handle);
  }

  void bind(const Value *row) {
    lib().sqlite3_reset(program_.handle);
    text_.clear();
    for (size_t at = 0; at < types_.size(); ++at)
      if (bind(static_cast<int>(at) + 1, row[at], types_[at]) != SQLITE_OK)
        file_.raise();
  }

  /// As the JDBC driver has it, a time is a number of milliseconds.
  int bind(int index, Value value, Type type) {
    if (value.isNull())
      return lib().sqlite3_bind_null(program_.handle, index);
    if (type == Type::Number)
      return lib().sqlite3_bind_double(program_.handle, index, value.number());
    if (!isView(type))
      return lib().sqlite3_bind_int64(
          program_.handle, index, type == Type::Timestamp ? toDate(value.timestamp()).milliseconds : value.integer());
    const Text text = type == Type::BigNumber ? textOf(value, type) : value.text();
    const char *bytes = text.empty() ? "" : text.data();
    return type == Type::Binary
               ? lib().sqlite3_bind_blob64(program_.handle, index, bytes, text.size(), SQLITE_TRANSIENT)
               : lib().sqlite3_bind_text64(program_.handle, index, bytes, text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
  }

  Text textOf(Value value, Type type) {
    text_.clear();
    file_.codec.write(value, type, text_);
    return text_.current();
  }

  /// The cell in the codec's form, until the next call.
  Value cellAt(size_t column) {
    const int index = static_cast<int>(column), stored = lib().sqlite3_column_type(program_.handle, index);
    const Type type = columns_[column].type;
    if (stored == SQLITE_NULL)
      return {};
    if (stored == SQLITE_INTEGER && (type == Type::Date || type == Type::Timestamp))
      return textOf(Date{lib().sqlite3_column_int64(program_.handle, index)}, Type::Date);
    if (stored == SQLITE_FLOAT && type == Type::Number)
      return textOf(lib().sqlite3_column_double(program_.handle, index), type);
    const auto *bytes = static_cast<const char *>(lib().sqlite3_column_blob(program_.handle, index));
    const Text text(bytes, lib().sqlite3_column_bytes(program_.handle, index));
    if (type == Type::String && !simd::isValidUtf8(text))
      throw Error("column ", quote(columns_[column].name), " holds a text that is not UTF-8");
    return type == Type::Binary ? textOf(text, type) : text;
  }

  Sqlite &file_;
  Program program_;
  std::vector<Type> types_;
  TextBuilder text_;
};

int64_t Sqlite::execute(const std::string &sql) {
  refuseZeroByte(sql);
  int64_t rows = 0;
  for (const char *rest = sql.c_str(); *rest;) {
    const Program program(*this, rest);
    while (program.step())
      ++rows;
    if (program.handle && lib().sqlite3_column_count(program.handle) == 0)
      rows += lib().sqlite3_changes(handle);
  }
  return rows;
}

std::unique_ptr<Statement> Sqlite::prepare(const std::string &sql, std::span<const Type> parameters) {
  return std::make_unique<Prepared>(*this, sql.c_str(), parameters);
}

} // namespace

std::unique_ptr<Connection> openSqlite(const Address &address, const Dialect &dialect) {
  std::string path =
      address.database.empty() || address.database == ":memory:" ? ":memory:" : localPath(address.database);
  if (address.onlyDescribes && access(path.c_str(), F_OK) != 0)
    path = ":memory:";
  auto file = std::make_unique<Sqlite>(dialect, address.zone);
  if (lib().sqlite3_open(path.c_str(), &file->handle) != SQLITE_OK)
    throw address.unreachable(cat(quote(path), ": ", lib().sqlite3_errmsg(file->handle)));
  file->patience = toInteger(address.option("busy_timeout")).value_or(3000);
  lib().sqlite3_busy_handler(file->handle, Sqlite::awaitLock, file.get());
  for (const char *pragma : {"foreign_keys", "journal_mode", "synchronous"})
    if (!address.option(pragma).empty() && !address.onlyDescribes)
      file->execute(cat("PRAGMA ", pragma, " = ", dialect.literal(address.option(pragma))));
  for (const char *key : {"date_class", "date_precision", "date_string_format"})
    if (!address.option(key).empty())
      throw Error("the SQLite option ", key, " is not supported");
  return file;
}

} // namespace ktrc::rt::db
