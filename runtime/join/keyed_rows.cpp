#include "runtime/join/keyed_rows.h"

#include "runtime/engine/thread_pool.h"
#include "runtime/memory/key_bytes.h"

#include <algorithm>

namespace ktrc::rt {

bool keysAscend(const Value *rows, size_t stride, size_t count) {
  OrderedKey previous(rows->text());
  for (size_t row = 1; row < count; ++row) {
    const OrderedKey key(rows[row * stride].text());
    if (key < previous)
      return false;
    previous = key;
  }
  return true;
}

void KeyedRows::seal(Context &context) {
  rows.seal();
  const size_t chunks = rows.chunks().size();
  std::vector<std::string> firstKeys(chunks);
  lastKeys_.resize(chunks);
  std::vector<RowPage> pages(context.pool.size());
  std::atomic<bool> sorted = true;
  context.pool.forEach(chunks, [&](size_t chunk, int thread) {
    RowPage &page = pages[thread];
    page.load(rows, {chunk, chunk + 1});
    firstKeys[chunk] = page[0]->text();
    lastKeys_[chunk] = page[page.size() - 1]->text();
    if (!keysAscend(page[0], rows.types().size(), page.size()))
      sorted = false;
  });
  sorted_ = sorted;
  for (size_t chunk = 1; chunk < chunks; ++chunk)
    sorted_ &= lastKeys_[chunk - 1] <= firstKeys[chunk];
}

IndexRange KeyedRows::find(RowCursor &cursor, Text key) const {
  const auto firstRowNot = [&](auto isBefore) {
    const size_t chunk = std::ranges::partition_point(lastKeys_, isBefore) - lastKeys_.begin();
    if (chunk == lastKeys_.size())
      return rows.size();
    IndexRange left = rows.chunks()[chunk].rows;
    while (left.size() > 0) {
      const size_t middle = left.begin + left.size() / 2;
      left = isBefore(cursor[middle]->text()) ? IndexRange{middle + 1, left.end} : IndexRange{left.begin, middle};
    }
    return left.begin;
  };
  return {firstRowNot([&](Text other) { return other < key; }), firstRowNot([&](Text other) { return other <= key; })};
}

void KeyedRows::countKeys(MemoryBudget &budget) {
  sortedHashes_ = Buffer(budget, rows.size() * sizeof(uint64_t));
  const std::span<uint64_t> hashes = sortedHashes_.as<uint64_t>();
  RowCursor cursor(rows);
  for (size_t row = 0; row < hashes.size(); ++row)
    hashes[row] = hashKey(cursor[row]->text());
  std::sort(hashes.begin(), hashes.end());
}

size_t KeyedRows::count(Text key) const {
  const std::span<uint64_t> hashes = sortedHashes_.as<uint64_t>();
  const auto [first, last] = std::equal_range(hashes.begin(), hashes.end(), hashKey(key));
  return last - first;
}

} // namespace ktrc::rt
