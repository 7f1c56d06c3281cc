// What the operators that run statements for each row have in common.
#pragma once

#include "runtime/db/session.h"

namespace ktrc::rt::db {

/// A statement whose parameters are some of a row's arguments. It is prepared when first executed.
/// Settings: `sql`; `parameters`, the index of the argument for each `?`; and perhaps `columns`, those expected, and
/// `for_sets`, a form that does the same for many rows at once, with the place for them at `table_at`. With a
/// `routine`, it is a call of that.
class RowStatement {
public:
  /// A `table` goes into the text at the offset `table_at`.
  RowStatement(const Settings &settings, std::span<const Type> arguments, std::string_view table = {});

  /// False if the step has no such statement.
  explicit operator bool() const { return !sql_.empty(); }
  /// The row's text must last until `execute`.
  void queue(const Value *row);
  int64_t queued() const { return static_cast<int64_t>(queued_); }
  /// Executes it for the rows queued. They are forgotten even if it fails.
  const Result &execute(Connection &connection);
  const Result &execute(Connection &connection, const Value *row) { return queue(row), execute(connection); }
  /// The first value that the execution gives, as an Integer. Nothing if there is no row, or if it is null.
  std::optional<int64_t> integer(Connection &connection, const Value *row);
  /// Known once it has been executed.
  const Columns &columns() const { return statement_->columns(); }

private:
  void prepare(Connection &connection);

  std::string sql_;
  const Settings *settings_;
  std::vector<size_t> parameters_;
  std::vector<Type> types_;
  std::unique_ptr<Statement> statement_, forSets_;
  std::vector<Value> queue_;
  size_t queued_ = 0;
  Result result_;
};

/// Its input's arguments feed its statements. Settings: `connection`; `commit`, the number of writes in a transaction,
/// as a text with variables; and `rejects`, if a row that the database refuses goes on with the reason.
class RowOperator : public DatabaseOperator {
protected:
  explicit RowOperator(const OperatorSetup &setup);

  /// Whether writes gather in transactions. Otherwise each is final at once.
  bool isTransactional() const { return commitSize_ > 0 || session_.isShared(); }
  void beginIfTransactional();
  /// Counts writes. True if it is time to commit, and then the count starts anew.
  bool countWrites(int64_t writes);

  /// Runs the action. If the step rejects rows and the database refuses it, undoes it and gives the reason.
  template <class Action>
  std::optional<std::string> guard(Action action) {
    return session_.guard(rejects_, action);
  }

  /// How many rows are sent at once, where they need not wait for each other.
  static constexpr size_t windowSize = 4096;
  const Settings &settings_;
  const Site &site_;
  const std::span<const Type> arguments_;
  const bool rejects_;

private:
  int64_t commitSize_, uncommitted_ = 0;
};

/// A copy that lasts as long as the task's output.
inline Value keep(const Task &task, Type type, Value value) {
  return isView(type) && !value.isNull() ? task.text().copy(value.text()) : value;
}
inline Value keep(const Task &task, const std::optional<std::string> &text) {
  return text ? task.text().copy(*text) : Value();
}
inline size_t indexFrom(const Settings &setting) { return static_cast<size_t>(setting.integer()); }

/// What `change_rows` does with a row.
enum class Change : uint8_t { None, Insert, Update, Delete, InsertOrUpdate };

} // namespace ktrc::rt::db
