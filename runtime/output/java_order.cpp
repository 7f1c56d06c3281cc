#include "runtime/output/java_order.h"

#include "runtime/text/unicode.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace ktrc::rt {

uint32_t hashCode(Text text) {
  uint32_t hash = 0;
  forEachUnit(text, [&](char16_t unit) { hash = 31 * hash + unit; });
  return hash;
}

std::vector<size_t> hashMapOrder(const std::vector<std::string> &keys) {
  std::vector<uint32_t> hashes(keys.size());
  std::ranges::transform(keys, hashes.begin(), hashCode);
  return hashMapOrder(hashes);
}

std::vector<size_t> hashMapOrder(const std::vector<uint32_t> &hashes) {
  size_t buckets = 16;
  while (hashes.size() > buckets * 3 / 4)
    buckets *= 2;
  std::vector<size_t> order(hashes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t key) {
    const uint32_t hash = hashes[key];
    return std::pair((hash ^ hash >> 16) % buckets, key);
  });
  return order;
}

// Both growing and reading go from the last bucket to the first, and through each from its newest key.
std::vector<size_t> hashtableOrder(const std::vector<std::string> &keys) {
  struct Key {
    uint32_t hash;
    size_t index;
  };
  std::vector<Key> added;
  uint32_t buckets = 11;
  // A counting sort, which leaves `added` as the table is read.
  const auto read = [&] {
    std::vector<size_t> ends(buckets);
    for (const Key &key : added)
      ++ends[key.hash % buckets];
    std::partial_sum(ends.rbegin(), ends.rend(), ends.rbegin());
    std::vector<Key> sorted(added.size());
    for (const Key &key : added)
      sorted[--ends[key.hash % buckets]] = key;
    added = std::move(sorted);
  };
  for (size_t index = 0; index < keys.size(); ++index) {
    if (index >= size_t{buckets} * 3 / 4) {
      read();
      buckets = 2 * buckets + 1;
    }
    added.push_back({hashCode(keys[index]) & INT32_MAX, index});
  }
  read();
  return added | std::views::transform(&Key::index) | std::ranges::to<std::vector>();
}

} // namespace ktrc::rt
