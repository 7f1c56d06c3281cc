#include "frontend/steps/groups/sorting.h"

#include "frontend/values/keys.h"

namespace ktrc::frontend {

Rows sorted(Step &step, const Rows &rows, ExprPtr key) {
  Call sort(step, "sort");
  sort.blocks().storedInput(rows, {std::move(key)}).output();
  Rows result = sort.carry(0, rows);
  sort.finish();
  return result;
}

Rows inFormerOrder(Step &step, Rows rows, size_t positions) {
  const ExprPtr key = orderedKey(step, {rows.columns[positions]});
  rows.columns.erase(rows.columns.begin() + static_cast<ptrdiff_t>(positions));
  return sorted(step, rows, key);
}

} // namespace ktrc::frontend
