#include "runtime/db/link.h"

#include "runtime/job/invocation.h"

#include <condition_variable>
#include <map>
#include <set>
#include <utility>

namespace ktrc::rt::db {

/// Finds the links that wait for each other.
class LockWatch {
public:
  void add(Link &link) {
    const std::lock_guard lock(mutex_);
    links_.try_emplace(&link);
    if (links_.size() > 1 && !thread_.joinable())
      thread_ = std::jthread([this](const std::stop_token &stop) { watch(stop); });
  }

  void remove(Link &link) {
    const std::lock_guard lock(mutex_);
    links_.erase(&link);
    for (auto &[other, state] : links_)
      state.rivals.erase(&link);
  }

private:
  using Duration = std::chrono::milliseconds;
  static constexpr Duration tick{10}, probeInterval{150};
  /// How long a wait must last where the server shows that there is one, but not for whom.
  static constexpr Duration suspicion{1'500};
  /// How long it must last where nothing shows, or where the holder may be a run that goes on by itself.
  static constexpr Duration lastResort{60'000};

  struct State {
    uint64_t uses = 0;
    /// For how long it has been in use without a break, or idle.
    Duration unchanged{};
    /// The links that it has waited for, which are likely to be in its way again.
    std::set<Link *> rivals;
    std::unique_ptr<Connection> observer;
  };

  void watch(const std::stop_token &stop) {
    std::unique_lock lock(mutex_);
    while (!wakeUp_.wait_for(lock, stop, tick, [&] { return stop.stop_requested(); })) {
      for (auto &[link, state] : links_) {
        const uint64_t uses = link->uses_;
        state.unchanged = std::exchange(state.uses, uses) == uses ? state.unchanged + tick : Duration();
      }
      for (auto &[waiter, state] : links_)
        if (state.uses % 2 == 1 && state.unchanged >= tick)
          clearWayOf(*waiter, state);
    }
  }

  void clearWayOf(Link &waiter, State &state) {
    for (auto &[holder, holderState] : links_) {
      const bool isRival = state.rivals.contains(holder);
      if (holder == &waiter || holder->server_ != waiter.server_)
        continue;
      if (!isRival && state.unchanged % probeInterval != Duration())
        continue;
      if (!holdsUp(waiter, *holder) && holderState.unchanged < lastResort)
        continue;
      if (holder->isIdleWithLocks() && (isRival || waitsFor(waiter, state, *holder))) {
        state.rivals.insert(holder);
        holder->giveWayTo(waiter);
      }
    }
  }

  /// Whether the holder's run cannot go on while the waiter waits: it is the waiter's own, or has started that.
  static bool holdsUp(const Link &waiter, const Link &holder) {
    const Invocation *run = &waiter.site_.context().invocation;
    while (run && run != &holder.site_.context().invocation)
      run = run->caller;
    return run != nullptr;
  }

  static bool waitsFor(const Link &waiter, State &state, const Link &holder) {
    try {
      switch (waiter.connection->dialect.product) {
      case Product::PostgreSql:
        return observe(
            waiter, state,
            cat("WITH RECURSIVE ahead (pid) AS (SELECT ", waiter.id_,
                " UNION SELECT unnest(pg_blocking_pids(pid)) FROM ahead) SELECT FROM ahead WHERE pid = ", holder.id_));
      case Product::MySql:
        return waitsInMySql(waiter, state, holder);
      case Product::Sqlite:
        return waiter.connection->isLockedOut();
      default:
        return state.unchanged >= lastResort;
      }
    } catch (const Error &) {
      state.observer.reset();
      return state.unchanged >= lastResort;
    }
  }

  static bool waitsInMySql(const Link &waiter, State &state, const Link &holder) {
    const std::string process = cat("SELECT 1 FROM information_schema.processlist WHERE id = ", waiter.id_);
    const bool isLong = state.unchanged >= (holder.isShared ? lastResort : suspicion);
    if (isLong && observe(waiter, state, process + " AND state LIKE 'Waiting for%lock'"))
      return true;
    try {
      return observe(waiter, state,
                     cat("SELECT 1 FROM information_schema.innodb_lock_waits JOIN information_schema.innodb_trx w ON "
                         "w.trx_id = requesting_trx_id JOIN information_schema.innodb_trx h ON h.trx_id = "
                         "blocking_trx_id WHERE w.trx_mysql_thread_id = ",
                         waiter.id_, " AND h.trx_mysql_thread_id = ", holder.id_));
    } catch (const Refusal &) {
      // That takes the PROCESS privilege. Anybody may see that some row is being waited for.
      return isLong && observe(waiter, state, process + " AND command = 'Query' AND time >= 1") &&
             observe(waiter, state,
                     "SHOW GLOBAL STATUS WHERE variable_name = 'Innodb_row_lock_current_waits' AND value > 0");
    }
  }

  /// Whether the query gives a row, on a second connection to the waiter's server.
  static bool observe(const Link &waiter, State &state, const std::string &query) {
    if (!state.observer)
      state.observer = Connection::open(Settings(waiter.settings_).set("on_connect", ""), waiter.site_.variables());
    return state.observer->execute(query) > 0;
  }

  std::mutex mutex_;
  std::condition_variable_any wakeUp_;
  std::map<Link *, State> links_;
  std::jthread thread_;
};

/// A query for the names of the server and the connection. Empty if the product has none.
static std::string identityQuery(Product product) {
  switch (product) {
  case Product::PostgreSql:
    return "SELECT extract(epoch FROM pg_postmaster_start_time())::text, pg_backend_pid()::text";
  case Product::MySql:
    return "SELECT concat(@@hostname, ':', @@port), cast(connection_id() AS char)";
  case Product::Sqlite:
    return "SELECT file, name FROM pragma_database_list";
  default:
    return "";
  }
}

Link::Link(const Settings &settings, const Site &site)
    : connection(Connection::open(settings, site.variables())), isShared(settings["shared"].flag()),
      settings_(settings), site_(site), watch_(site.context().invocation.outermost().share<LockWatch>("lock watch")) {
  try {
    Result names;
    if (const std::string query = identityQuery(connection->dialect.product); !query.empty()) {
      connection->prepare(query)->execute(RowSpan(), names);
      server_ = names[0][0].textOrEmpty();
      id_ = names[0][1].textOrEmpty();
    }
  } catch (const Refusal &) { // NOLINT(bugprone-empty-catch): a server that only speaks the protocol stays nameless.
  }
  if (isShared)
    connection->begin();
  watch_->add(*this);
}

Link::~Link() { retire(); }

void Link::retire() noexcept {
  watch_->remove(*this);
  helper_ = {};
}

void Link::enter() {
  if (depth_++ == 0)
    ++uses_;
}

void Link::lock() {
  std::unique_lock lock(mutex_);
  if (!failure_.empty())
    throw Error(failure_);
  lock.release();
  enter();
}

void Link::unlock() {
  if (--depth_ == 0)
    ++uses_;
  mutex_.unlock();
}

void Link::abandon() noexcept {
  const std::lock_guard lock(mutex_);
  // A caller that shares the link may go on, and must not commit its later work alone.
  if (failure_.empty())
    failure_ = "the transaction has been rolled back, as a transformation that shares it has failed";
  try {
    connection->rollback();
  } catch (const Error &) { // NOLINT(bugprone-empty-catch): closing the connection rolls back too.
  }
}

bool Link::isIdleWithLocks() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  return lock && !isGivingWay_ && failure_.empty() && (isReading || connection->inTransaction());
}

void Link::giveWayTo(Link &waiter) {
  isGivingWay_ = true;
  helper_ = std::jthread([this, step = waiter.site_.step()] {
    if (mutex_.try_lock()) {
      enter();
      try {
        if (isShared)
          throw Error("step ", quote(step), " waits for a lock that this step's connection holds until the ",
                      "transformation ends, as it is transactional; give both steps the same connection");
        const bool commits = !isReading && connection->inTransaction();
        if (windUp)
          windUp();
        connection->commit();
        if (commits && !std::exchange(hasWarned_, true))
          site_.warn(cat("commits early, because step ", quote(step), " waits for its locks"));
      } catch (const std::exception &error) {
        failure_ = error.what();
        abandon();
      }
      unlock();
    }
    isGivingWay_ = false;
  });
}

} // namespace ktrc::rt::db
