// A connection, and who is using it.
//
// One thread takes a block of rows through every step. A step that waited for a lock of another step would therefore
// wait for ever, where in PDI the other would run on to its next commit. So a thread watches the links of the process,
// and when one waits for another that is idle, the idle one gives way: it commits, or reads its query to the end.
#pragma once

#include "runtime/db/connection.h"
#include "runtime/engine/site.h"

#include <atomic>
#include <functional>
#include <mutex>
#include <thread>

namespace ktrc::rt::db {

class LockWatch;

class Link {
public:
  /// Connects at once. The arguments must outlive it.
  Link(const Settings &settings, const Site &site);
  ~Link();

  /// Hold the lock while using anything below. Throws if the link has failed.
  void lock();
  void unlock();
  /// Rolls back, whatever state it is in, and fails.
  void abandon() noexcept;
  /// It will give way no more, and `windUp` is not called again.
  void retire() noexcept;

  const std::unique_ptr<Connection> connection;
  /// If so, one transaction lasts for the whole run, and it cannot give way.
  const bool isShared;
  /// The sessions that have yet to succeed.
  int pending = 0;
  /// Whether a query is open.
  bool isReading = false;
  /// Ends a load or a query that is under way. Another thread calls it, with the lock held.
  std::function<void()> windUp;

private:
  friend class LockWatch;

  void enter();
  bool isIdleWithLocks();
  void giveWayTo(Link &waiter);

  const Settings &settings_;
  const Site &site_;
  /// What the server calls itself, and this connection.
  std::string server_, id_;

  std::recursive_mutex mutex_;
  int depth_ = 0;
  /// Odd while it is in use. It rises at each change.
  std::atomic<uint64_t> uses_ = 0;
  std::string failure_;
  bool hasWarned_ = false;

  std::shared_ptr<LockWatch> watch_;
  /// Giving way may have to wait for a third link, so the watch leaves it to this thread.
  std::jthread helper_;
  std::atomic<bool> isGivingWay_ = false;
};

} // namespace ktrc::rt::db
