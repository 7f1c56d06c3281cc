#include "runtime/delimited/text_block.h"

#include "runtime/base/error.h"

#include <algorithm>
#include <cstring>

namespace ktrc::rt {

int64_t TextBlock::countLines(size_t from, size_t to) const {
  const char *text = data();
  uint32_t count = 0;
  if (to == end_ && from < to) {
    --to;
    count = text[to] == '\n' || text[to] == '\r';
  }
  for (size_t i = from; i < to; ++i)
    count += int{text[i] == '\n'} | (int{text[i] == '\r'} & int{text[i + 1] != '\n'});
  return count;
}

void TextBlock::clear() {
  copies_.clear();
  begin_ = end_ = headroom;
  // The check of UTF-8 looks at the bytes before the text.
  constexpr size_t lookBehind = 4;
  std::memset(reserve(0) - lookBehind, 0, lookBehind);
}

char *TextBlock::reserve(size_t count) {
  constexpr size_t page = 4096;
  if (const size_t needed = end_ + count + padding; needed > capacity_) {
    if (needed > INT32_MAX)
      throw Error("a block of text is larger than 2 GiB");
    const size_t capacity = (std::max(needed, capacity_ * 3 / 2) + page) / page * page;
    std::unique_ptr<char, Free> larger(static_cast<char *>(std::aligned_alloc(page, capacity)));
    if (!larger)
      throw std::bad_alloc();
    if (data_)
      std::memcpy(larger.get(), data(), end_);
    data_ = std::move(larger);
    capacity_ = capacity;
  }
  return data() + end_;
}

void TextBlock::append(Text text) { end_ += text.copy(reserve(text.size()), text.size()); }

bool TextBlock::prepend(Text text) {
  const bool fits = text.size() <= begin_;
  if (fits) {
    begin_ -= text.size();
  } else {
    reserve(text.size());
    std::memmove(data() + begin_ + text.size(), data() + begin_, end_ - begin_);
    end_ += text.size();
    copies_.clear();
  }
  text.copy(data() + begin_, text.size());
  if (!text.empty())
    std::fill(data() + begin_ - std::min<size_t>(begin_, 3), data() + begin_, 0);
  return fits;
}

size_t TextBlock::placeCopy(Text cell) {
  copies_ += cell;
  return end_ + copies_.size() - cell.size();
}

void TextBlock::settle() { copies_.copy(reserve(copies_.size()), copies_.size()); }

/// Keeps the first `used` entries.
static void enlarge(std::unique_ptr<int32_t[]> &entries, size_t used, size_t capacity) {
  auto larger = std::make_unique_for_overwrite<int32_t[]>(capacity);
  if (entries)
    std::copy_n(entries.get(), used, larger.get());
  entries = std::move(larger);
}

void CellTable::reset(size_t stride, size_t roomBefore) {
  stride_ = stride;
  first_ = end_ = 0;
  reserveCells(roomBefore * stride);
  first_ = end_ = roomBefore;
}

CellTable::Row CellTable::reserveCells(size_t count) {
  const size_t used = end_ * stride_;
  if (used + count > cellCapacity_) [[unlikely]] {
    cellCapacity_ = std::max(used + count, 2 * cellCapacity_);
    enlarge(starts_, used, cellCapacity_);
    enlarge(sizes_, used, cellCapacity_);
  }
  if (const size_t rows = end_ + (count == stride_ ? 1 : count / stride_); rows > rowCapacity_) [[unlikely]] {
    rowCapacity_ = std::max(rows, 2 * rowCapacity_);
    enlarge(origins_, end_, rowCapacity_);
  }
  return {starts_.get() + used, sizes_.get() + used};
}

CellTable::Row CellTable::addRow(size_t origin) {
  const Row row = reserveCells(stride_);
  origins_[end_++] = static_cast<int32_t>(origin);
  return row;
}

bool CellTable::prepend(const CellTable &rows) {
  if (rows.size() > first_)
    return false;
  first_ -= rows.size();
  std::copy_n(rows.starts_.get() + rows.first_ * stride_, rows.size() * stride_, starts_.get() + first_ * stride_);
  std::copy_n(rows.sizes_.get() + rows.first_ * stride_, rows.size() * stride_, sizes_.get() + first_ * stride_);
  std::copy_n(rows.origins_.get() + rows.first_, rows.size(), origins_.get() + first_);
  return true;
}

Cells CellTable::cells(TextBlock &block, const std::vector<uint32_t> &positions) {
  block.settle();
  positions_ = positions;
  const auto isAbsent = [this](uint32_t position) { return position >= stride_; };
  if (std::ranges::any_of(positions, isAbsent)) {
    // Such fields read a second table of nulls, which follows the first.
    const size_t count = size() * stride_;
    const Row nulls = reserveCells(count);
    for (size_t cell = 0; cell < count; cell += stride_)
      nulls.setNull(cell);
    std::ranges::replace_if(positions_, isAbsent, count);
  }
  return {block.data(), starts_.get() + first_ * stride_, sizes_.get() + first_ * stride_, stride_, positions_.data()};
}

} // namespace ktrc::rt
