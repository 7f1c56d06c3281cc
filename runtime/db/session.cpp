#include "runtime/db/session.h"

#include "runtime/job/invocation.h"

namespace ktrc::rt::db {

/// A transactional run has one link for each connection, and joins that of a transactional run around it.
static std::shared_ptr<Link> linkFor(const Settings &connection, const Site &site) {
  if (!connection["shared"].flag())
    return std::make_shared<Link>(connection, site);
  return site.context().invocation.share<Link>(site.variables().expand(connection.print()), connection, site);
}

Session::Session(const Settings &connection, const Site &site) : link_(linkFor(connection, site)) {
  const auto held = lock();
  ++link_->pending;
}

Session::~Session() {
  if (!hasSucceeded_)
    fail();
}

void Session::windUpWith(std::function<void()> action) {
  const auto held = lock();
  if (!isShared())
    link_->windUp = std::move(action);
}

void Session::begin() {
  Connection &connection = **this;
  // SQLite does not let a transaction that has begun by reading wait for the right to write.
  if (connection.dialect.protocol == Protocol::Sqlite && !connection.inTransaction())
    connection.execute("BEGIN IMMEDIATE");
  connection.begin();
}

void Session::commit() {
  const auto held = lock();
  if (!isShared())
    link_->connection->commit();
}

void Session::succeed() {
  {
    const auto held = lock();
    hasSucceeded_ = true;
    if (--link_->pending > 0)
      return;
    link_->connection->commit();
  }
  link_->retire();
}

void Session::fail() noexcept {
  link_->retire();
  link_->abandon();
}

} // namespace ktrc::rt::db
