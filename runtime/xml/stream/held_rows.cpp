#include "runtime/xml/stream/held_rows.h"

#include "runtime/xml/stream/matcher.h"

#include <algorithm>
#include <utility>

namespace ktrc::rt::xml {

HeldRows::HeldRows(const Layout &layout, size_t fields) : stride_(layout.types.size()) {
  for (size_t field = 0; field < fields; ++field)
    if (layout.wanted[field])
      fields_.push_back(field);
}

bool HeldRows::isComplete(const Value *row) const {
  return std::ranges::none_of(fields_, [&](size_t field) { return isPending(row[field]); });
}

void HeldRows::append(const Value *row) {
  Value *copy = &*values_.insert(values_.end(), row, row + stride_);
  for (size_t field : fields_)
    if (!row[field].isNull() && !isPending(row[field]))
      copy[field] = text_.copy(row[field].text());
}

// The rows that lack a field are those within its anchor, which is still open. So they are always the last.
void HeldRows::takeFrom(Batch &batch) {
  size_t kept = empty() ? batch.size() : 0;
  while (kept > 0 && !isComplete(batch[kept - 1]))
    --kept;
  for (size_t row = kept; row < batch.size(); ++row)
    append(batch[row]);
  batch.count = kept;
}

void HeldRows::resolve(std::span<const Value> values) {
  for (size_t field : fields_) {
    if (empty() || !isPending(values_[values_.size() - stride_ + field]) || isPending(values[field]))
      continue;
    const Value value = values[field].isNull() ? Value() : text_.copy(values[field].text());
    for (size_t end = values_.size(); end > 0 && isPending(values_[end - stride_ + field]); end -= stride_)
      values_[end - stride_ + field] = value;
  }
}

bool HeldRows::moveReadyTo(Batch &batch) {
  const size_t before = moved_;
  for (; moved_ < values_.size() && isComplete(&values_[moved_]) && !batch.isFull(); moved_ += stride_) {
    std::copy_n(&values_[moved_], stride_, batch.reserveRow());
    batch.commitRow();
  }
  return moved_ != before;
}

void HeldRows::compact() {
  if (moved_ == 0)
    return;
  const std::vector<Value> values = std::exchange(values_, {});
  const TextBuilder text = std::move(text_);
  for (size_t at = std::exchange(moved_, 0); at < values.size(); at += stride_)
    append(&values[at]);
}

} // namespace ktrc::rt::xml
