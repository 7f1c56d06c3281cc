#include "runtime/memory/row_buffer.h"

#include "runtime/memory/row_codec.h"

#include <algorithm>

namespace ktrc::rt {

void RowBuffer::Writer::add(const Value *row) {
  encodeRow(bytes_, buffer_->types_, row);
  // The count matters only for rows without columns.
  if (++rows_ == chunkBytes || bytes_.size() >= chunkBytes)
    finish();
}

void RowBuffer::Writer::finish() {
  if (rows_ > 0)
    buffer_->store(order_, std::exchange(rows_, 0), bytes_.current());
  bytes_.clear();
}

RowBuffer::RowBuffer(const Site &site, std::vector<Type> types, Placement placement)
    : types_(std::move(types)), placement_(placement), budget_(site.context().memory), memory_(budget_), file_(site) {}

void RowBuffer::append(const Task &task, const Batch &rows) {
  Writer writer(*this, task.block());
  for (size_t row = 0; row < rows.size(); ++row)
    writer.add(rows[row]);
  writer.finish();
}

void RowBuffer::store(int64_t order, size_t rows, Text bytes) {
  // What is in memory stays there, so half of the budget is left to sorts and tables, which gain more from it.
  const bool fits =
      bytes.empty() || (placement_ == MemoryFirst && budget_.used() + bytes.size() <= budget_.limit() / 2);
  const SpillFile::Extent extent = fits ? SpillFile::Extent{0, bytes.size()} : file_.append(bytes);
  std::unique_lock lock(mutex_);
  char *copy = fits ? memory_.allocate(bytes.size()) : nullptr;
  chunks_.push_back({order, {0, rows}, copy, extent});
  lock.unlock();
  if (fits)
    std::ranges::copy(bytes, copy);
}

void RowBuffer::seal() {
  std::ranges::stable_sort(chunks_, {}, &Chunk::order);
  size_t before = 0;
  for (Chunk &chunk : chunks_) {
    chunk.rows = {before, before + chunk.rows.size()};
    before = chunk.rows.end;
  }
}

IndexRange RowBuffer::chunksOfOrder(int64_t order) const {
  const auto firstFrom = [&](int64_t least) -> size_t {
    return std::ranges::lower_bound(chunks_, least, {}, &Chunk::order) - chunks_.begin();
  };
  return {firstFrom(order), firstFrom(order + 1)};
}

size_t RowBuffer::chunkOfRow(size_t row) const {
  return std::ranges::partition_point(chunks_, [&](const Chunk &chunk) { return chunk.rows.end <= row; }) -
         chunks_.begin();
}

std::vector<IndexRange> RowBuffer::divide(size_t bytes, size_t bytesPerRow) const {
  std::vector<IndexRange> runs;
  size_t filled = 0;
  for (size_t index = 0; index < chunks_.size(); ++index) {
    const size_t cost = chunks_[index].extent.size + chunks_[index].rows.size() * bytesPerRow;
    if (runs.empty() || filled + cost > bytes) {
      runs.push_back({index, index});
      filled = 0;
    }
    ++runs.back().end;
    filled += cost;
  }
  return runs;
}

size_t RowBuffer::spilledBytes(IndexRange chunks) const {
  size_t total = 0;
  for (size_t index = chunks.begin; index < chunks.end; ++index)
    total += chunks_[index].bytes ? 0 : chunks_[index].extent.size;
  return total;
}

const char *RowBuffer::fetch(size_t index, char *&room) const {
  const Chunk &chunk = chunks_[index];
  if (chunk.bytes)
    return chunk.bytes;
  file_.read(chunk.extent, room);
  return std::exchange(room, room + chunk.extent.size);
}

void RowPage::load(const RowBuffer &buffer, IndexRange range) {
  const std::vector<RowBuffer::Chunk> &chunks = buffer.chunks();
  rows_ = range.size() ? IndexRange{chunks[range.begin].rows.begin, chunks[range.end - 1].rows.end} : IndexRange{};
  stride_ = buffer.types().size();
  // One more, so that even a row without columns has an address.
  values_.resize(std::max(values_.size(), size() * stride_ + 1));
  bytes_.resize(std::max(bytes_.size(), buffer.spilledBytes(range)));
  char *room = bytes_.data();
  Value *row = values_.data();
  for (size_t index = range.begin; index < range.end; ++index) {
    const char *bytes = buffer.fetch(index, room);
    for (size_t left = chunks[index].rows.size(); left > 0; --left, row += stride_)
      bytes = decodeRow(bytes, buffer.types(), row);
  }
}

void RowCursor::turnTo(size_t row) {
  std::swap(current_, previous_);
  if (current_.rows().contains(row))
    return;
  const size_t chunk = buffer_->chunkOfRow(row);
  current_.load(*buffer_, {chunk, chunk + 1});
}

} // namespace ktrc::rt
