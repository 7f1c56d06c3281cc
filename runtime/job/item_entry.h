// The base of an entry that works through a list, and may go on after an error. Its settings:
//
//   items       a list of lists of texts, which may hold variables
//   from_rows   to take the items from the first fields of the result rows instead
//   success_if  "no_errors", "few_errors" or "enough_done"; if missing, as "no_errors", but every item is tried
//   limit       how many are few, or enough
#pragma once

#include "runtime/job/entry.h"

#include <functional>

namespace ktrc::rt {

class ItemEntry : public Entry {
public:
  explicit ItemEntry(const OperatorSetup &setup);

protected:
  using Item = std::vector<std::string>;

  /// Attempts the action on each item, which has `width` texts, for as long as the entry goes on.
  void forEachItem(size_t width, const std::function<void(const Item &)> &action);
  /// An Error in the action is logged and counted. Nothing is done once the entry cannot succeed.
  void attempt(const std::function<void()> &action);
  /// Sets the result from the counts.
  void conclude() const;

  int64_t done = 0, errors = 0;

private:
  bool goesOn() const;

  const std::string &condition_;
  const int64_t limit_;
  bool hasSkipped_ = false;
};

/// Calls the action with each result row, as a slice of one.
void forEachRow(const Result &result, const std::function<void(const RowSlice &)> &action);

} // namespace ktrc::rt
