#include "runtime/output/java_order.h"

#include "runtime/text/unicode.h"

#include <algorithm>
#include <numeric>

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
  std::vector<std::vector<size_t>> buckets(11);
  const auto add = [&](size_t key) { buckets[(hashCode(keys[key]) & INT32_MAX) % buckets.size()].push_back(key); };
  const auto read = [&] {
    std::vector<size_t> order;
    for (const std::vector<size_t> &bucket : buckets)
      order.insert(order.end(), bucket.begin(), bucket.end());
    std::ranges::reverse(order);
    return order;
  };
  for (size_t key = 0; key < keys.size(); ++key) {
    if (key >= buckets.size() * 3 / 4) {
      const std::vector<size_t> earlier = read();
      buckets.assign(2 * buckets.size() + 1, {});
      std::ranges::for_each(earlier, add);
    }
    add(key);
  }
  return read();
}

} // namespace ktrc::rt
