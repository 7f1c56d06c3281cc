#include "runtime/db/session.h"

#include <map>

namespace ktrc::rt::db {

Session::Session(const Settings &connection, const Site &site) {
  // One thread makes all the operators of a run, which shares the connections of any run that it is a part of.
  static thread_local std::map<std::string, std::weak_ptr<Link>> sharedLinks;
  std::weak_ptr<Link> none;
  std::weak_ptr<Link> &known =
      connection["shared"].flag() ? sharedLinks[site.variables().expand(connection.print())] : none;
  link_ = known.lock();
  if (!link_)
    known = link_ = std::make_shared<Link>(connection, site);
  ++link_->pending;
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
