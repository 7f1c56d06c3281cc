#include "runtime/aggregate/key_table.h"

#include "runtime/base/error.h"
#include "runtime/memory/key_bytes.h"

#include <mutex>

namespace ktrc::rt::aggregate {

constexpr size_t mostKeys = size_t{1} << 30;
/// How many rows ahead memory is fetched.
constexpr size_t distance = 12;

static bool isShort(Text key) { return key.size() < KeyHead::size; }

static uint64_t mix(KeyHead::Words words) {
  const __uint128_t product = static_cast<__uint128_t>(words[0]) * words[1];
  return static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product);
}

static inline uint32_t hashOf(Text key, const KeyHead &head) {
  if (!isShort(key)) [[unlikely]]
    return hashKey(key) >> 32;
  constexpr KeyHead::Words lowSeed{0xA0761D6478BD642F, 0xE7037ED1A0B428DB},
      highSeed{0x8EBC6AF09C88C6E3, 0xD1B54A32D192ED03};
  return (mix(head.low ^ lowSeed) + mix(head.high ^ highSeed)) * 0x9E3779B97F4A7C15 >> 32;
}

/// The table's addresses, which a loop can keep in registers.
struct KeyTable::View {
  Slot *slots;
  Key *keys;
  size_t mask;
  /// The top bits of a hash choose its slot, so that a table is copied in order when it grows.
  int shift;

  Slot &home(uint32_t hash) const { return slots[hash >> shift]; }
  static uint32_t numberIn(uint64_t slot) { return static_cast<uint32_t>(slot) - 1; }

  static bool isLongKey(const Key &stored, Text key) {
    return stored.high[1] == UINT64_MAX && Text(std::bit_cast<const char *>(stored.low[0]), stored.low[1]) == key;
  }

  /// Looks at two slots, as one key in five is not in its first.
  void prefetchKey(uint32_t hash) const {
    const size_t index = hash >> shift;
    const uint64_t first = slots[index].load(std::memory_order_relaxed);
    const uint64_t slot = slots[(index + (first >> 32 != hash)) & mask].load(std::memory_order_relaxed);
    __builtin_prefetch(keys + (slot >> 32 == hash ? numberIn(slot) : 0));
  }

  /// Numbers rows for as long as their keys are short and in their first slots, and returns how many. It calls nothing,
  /// so nothing is saved on the stack.
  [[gnu::noinline]] size_t findAtHome(const Value *row, size_t stride, size_t count, uint32_t *numbers) const {
    const View table = *this;
    for (size_t i = 0; i < count; ++i, row += stride) {
      const Text key = row->text();
      if (!isShort(key) || !canOverread<KeyHead::size>(key.data()))
        return i;
      const KeyHead head(key);
      const uint64_t slot = table.home(hashOf(key, head)).load(std::memory_order_acquire);
      if (slot == 0 || table.keys[numberIn(slot)] != head)
        return i;
      numbers[i] = numberIn(slot);
    }
    return count;
  }

  /// The key's number, or `absent` with the free slot at which the search ended.
  [[gnu::always_inline]] std::pair<uint32_t, Slot *> search(Text key, const KeyHead &head, uint32_t hash) const {
    for (size_t index = hash >> shift;; index = (index + 1) & mask) {
      const uint64_t slot = slots[index].load(std::memory_order_acquire);
      const uint32_t number = numberIn(slot);
      if (slot == 0 || (slot >> 32 == hash && (isShort(key) ? keys[number] == head : isLongKey(keys[number], key))))
        return {number, &slots[index]};
    }
  }
};

KeyTable::View KeyTable::view() const {
  const std::span<Slot> slots = slots_.as<Slot>();
  return {slots.data(), keys_.as<Key>().data(), slots.size() - 1, 32 - std::countr_zero(slots.size())};
}

void KeyTable::find(const Batch &rows, Found &found) const {
  constexpr size_t cachedKeys = 4096;
  const size_t count = rows.size(), stride = rows.stride;
  found.numbers.resize(count);
  found.hashes.resize(count);
  uint32_t *numbers = found.numbers.data(), *hashes = found.hashes.data();
  const auto keyOf = [stride, first = rows[0]](size_t row) { return first[row * stride].text(); };

  const std::shared_lock lock(moving_);
  found.tableSize = size();
  const View table = view();
  if (found.tableSize == 0) {
    for (size_t row = 0; row < count; ++row)
      hashes[row] = hashOf(keyOf(row), KeyHead(keyOf(row)));
    std::fill_n(numbers, count, absent);
  } else if (found.tableSize <= cachedKeys) {
    for (size_t row = 0; (row += table.findAtHome(rows[row], stride, count - row, numbers + row)) < count; ++row) {
      const KeyHead head(keyOf(row));
      numbers[row] = table.search(keyOf(row), head, hashes[row] = hashOf(keyOf(row), head)).first;
    }
  } else {
    // A row's slot is asked for well ahead, and then its key, so that the cache misses of many rows overlap.
    for (size_t row = 0; row < count + 2 * distance; ++row) {
      if (row < count)
        __builtin_prefetch(&table.home(hashes[row] = hashOf(keyOf(row), KeyHead(keyOf(row)))));
      if (const size_t next = row - distance; next < count)
        table.prefetchKey(hashes[next]);
      if (const size_t due = row - 2 * distance; due < count)
        numbers[due] = table.search(keyOf(due), KeyHead(keyOf(due)), hashes[due]).first;
    }
  }
  uint32_t missing = 0;
  for (size_t row = 0; row < count; ++row)
    missing += numbers[row] == absent;
  found.missing = missing;
}

/// At most half are used, and far fewer in a small table, where a collision costs more than a cache miss.
static size_t slotsFor(size_t keys) {
  return std::bit_ceil(std::max(2 * keys, std::clamp<size_t>(8 * keys, 1 << 12, 1 << 15)));
}

bool KeyTable::hasRoomFor(size_t count, size_t bytesPerKey) const {
  const size_t needed = slotsFor(count) * sizeof(Slot) + std::bit_ceil(count) * (sizeof(Key) + bytesPerKey);
  // The other half of the budget is for sorting the rows whose keys find no room.
  return count <= mostKeys && needed + longKeys_.footprint() <= budget_.limit() / 2 && !budget_.isTight(needed);
}

void KeyTable::reserve(size_t count) {
  if (count > mostKeys)
    throw Error("there are more than ", mostKeys, " distinct values");
  if (count * sizeof(Key) > keys_.size()) {
    const std::lock_guard lock(moving_);
    keys_.grow(budget_, std::bit_ceil(count) * sizeof(Key));
  }
  if (slotsFor(count) * sizeof(Slot) <= slots_.size())
    return;
  Buffer larger(budget_, slotsFor(count) * sizeof(Slot));
  const std::span<uint64_t> slots = larger.as<uint64_t>();
  const int shift = 64 - std::countr_zero(slots.size());
  for (const Slot &old : slots_.as<Slot>())
    if (const uint64_t slot = old.load(std::memory_order_relaxed)) {
      size_t index = slot >> shift;
      while (slots[index])
        index = (index + 1) & (slots.size() - 1);
      slots[index] = slot;
    }
  const std::lock_guard lock(moving_);
  slots_ = std::move(larger);
}

inline uint32_t KeyTable::findOrAdd(const View &table, Text key, uint32_t hash) {
  Key head(key);
  const auto [found, slot] = table.search(key, head, hash);
  if (found != absent || closed_)
    return found;
  if (!isShort(key)) {
    head.low = KeyHead::Words{std::bit_cast<uint64_t>(longKeys_.copy(key).data()), key.size()};
    head.high[1] = UINT64_MAX;
  }
  const size_t number = size();
  table.keys[number] = head;
  slot->store(uint64_t{hash} << 32 | (number + 1), std::memory_order_release);
  size_.store(number + 1, std::memory_order_release);
  return number;
}

void KeyTable::addMissing(const Batch &rows, Found &found, size_t bytesPerKey) {
  if (found.missing == 0)
    return;
  closed_ = closed_ || !hasRoomFor(size() + found.missing, bytesPerKey);
  if (!closed_)
    reserve(size() + found.missing);
  else if (size() == found.tableSize)
    return;
  const View table = view();
  found.missing = 0;
  for (size_t row = 0, count = rows.size(); row < count; ++row) {
    if (found.numbers[row] != absent)
      continue;
    __builtin_prefetch(&table.home(found.hashes[std::min(row + distance, count - 1)]), /*forWriting=*/1);
    found.numbers[row] = findOrAdd(table, rows[row][0].text(), found.hashes[row]);
    found.missing += found.numbers[row] == absent;
  }
}

bool KeyTable::add(Text key) {
  const size_t before = size();
  reserve(before + 1);
  return findOrAdd(view(), key, hashOf(key, KeyHead(key))) == before;
}

} // namespace ktrc::rt::aggregate
