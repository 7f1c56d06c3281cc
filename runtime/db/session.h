#pragma once

#include "runtime/db/link.h"
#include "runtime/engine/operator.h"

namespace ktrc::rt::db {

/// An operator's use of a connection: its own, or in a transactional transformation the one that its steps share.
class Session {
public:
  /// Connects at once.
  Session(const Settings &connection, const Site &site);
  Session(const Session &) = delete;
  /// Fails, unless it has succeeded.
  ~Session();

  Connection *operator->() const { return link_->connection.get(); }
  Connection &operator*() const { return *operator->(); }
  /// Hold this while using the connection, but never across Task::flush or Task::awaitTurn. Whenever it is not held,
  /// the step's work so far may be committed, to let another step have its locks.
  [[nodiscard]] std::unique_lock<Link> lock() const { return std::unique_lock(*link_); }
  /// If so, one transaction lasts for the whole run.
  bool isShared() const { return link_->isShared; }
  /// For a step that leaves a load or a query open: how to end it early. Call it last in the constructor.
  void windUpWith(std::function<void()> action);
  void setReading(bool isReading) { link_->isReading = isReading; }

  /// Begins a transaction that will write, unless one is open.
  void begin();
  /// Commits the step's work so far, unless the connection is shared. Writing more takes a new `begin`.
  void commit();
  /// The run has succeeded. The last of the steps that share a connection commits.
  void succeed();
  /// No other thread will use the connection from now on.
  void retire() noexcept { link_->retire(); }
  /// The run has failed: what is not committed is rolled back.
  void fail() noexcept;

  /// Runs the action. If it is `tolerated` that the database refuses it, undoes it then and gives the reason.
  template <class Action>
  std::optional<std::string> guard(bool tolerated, Action action) {
    if (tolerated && link_->connection->inTransaction())
      return link_->connection->attempt(action);
    try {
      action();
      return std::nullopt;
    } catch (const Refusal &refusal) {
      if (!tolerated)
        throw;
      return refusal.what();
    }
  }

private:
  std::shared_ptr<Link> link_;
  bool hasSucceeded_ = false;
};

/// An operator with a session, from the setting `connection`. It commits when it closes.
class DatabaseOperator : public Operator {
public:
  /// Here a step learns that it has failed while it gave way, before any step makes its effects visible.
  void close() override { session_.commit(); }
  void commit() override { session_.succeed(); }
  void abandon() override { session_.fail(); }

protected:
  explicit DatabaseOperator(const OperatorSetup &setup) : session_(setup.settings["connection"], setup.site) {}

  Session session_;
};

/// The types of an input's arguments.
inline std::span<const Type> argumentTypes(const Layout &input) { return {input.types.data(), input.visible}; }
inline RowSpan rowsOf(const Batch &batch) { return {batch.values, batch.stride, batch.size()}; }

} // namespace ktrc::rt::db
