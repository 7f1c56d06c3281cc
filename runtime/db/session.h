#pragma once

#include "runtime/db/connection.h"
#include "runtime/engine/operator.h"

#include <mutex>

namespace ktrc::rt::db {

/// An operator's use of a connection: its own, or in a transactional transformation the one that its steps share.
class Session {
public:
  /// Connects at once.
  Session(const Settings &connection, const Site &site);
  ~Session();

  Connection *operator->() const;
  Connection &operator*() const { return *operator->(); }
  /// Hold this while using the connection, but never across Task::flush or Task::awaitTurn.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> lock() const;
  /// If so, one transaction lasts for the whole run.
  bool isShared() const { return isShared_; }

  /// Commits the step's work so far, unless the connection is shared. Writing more takes a new `begin`.
  void commit();
  /// The run has succeeded. The last of the steps that share a connection commits.
  void succeed();
  /// The run has failed: what is not committed is rolled back.
  void fail() noexcept;

private:
  struct Link;
  std::shared_ptr<Link> link_;
  bool isShared_;
};

/// An operator with a session, from the setting `connection`. One that writes calls `session_.commit()` in `close`.
class DatabaseOperator : public Operator {
public:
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
