#include "runtime/join/lookup_table.h"

#include "runtime/engine/thread_pool.h"
#include "runtime/memory/key_bytes.h"
#include "runtime/memory/row_codec.h"

namespace ktrc::rt {

// A slot has, from the top, 16 bits of the hash, 32 for the chunk and 16 for the row's offset in it. 0 is free.
constexpr int tagShift = 48, chunkShift = 16;
static_assert(RowBuffer::chunkBytes <= 1 << chunkShift);
/// Rows go through each stage this many at a time, so that their cache misses overlap.
constexpr size_t groupSize = 64;
/// This much of a row is prefetched, even where it crosses into a second cache line.
constexpr size_t shortRow = 40;

static bool hasTag(uint64_t slot, uint64_t hash) { return slot >> tagShift == static_cast<uint16_t>(hash); }

/// A copy of the table's addresses, which stays in registers although every store might alias the table.
struct LookupTable::View {
  std::span<uint64_t> slots;
  const char *const *chunks;

  size_t home(uint64_t hash) const { return static_cast<__uint128_t>(hash) * slots.size() >> 64; }
  size_t after(size_t index) const { return index + 1 == slots.size() ? 0 : index + 1; }
  const char *rowOf(uint64_t slot) const {
    return chunks[static_cast<uint32_t>(slot >> chunkShift)] + static_cast<uint16_t>(slot);
  }
  Text keyOf(uint64_t slot) const { return decodeBytes(rowOf(slot)); }

  /// The first slot from `index` on that is free or may hold the key.
  size_t nextCandidate(uint64_t hash, size_t index) const {
    while (!hasTag(slots[index], hash) && slots[index] != 0)
      index = after(index);
    return index;
  }

  /// The general search, for when the first candidate has another key.
  [[gnu::noinline]] Value recordOf(Text key, uint64_t hash) const {
    for (size_t index = home(hash); slots[index = nextCandidate(hash, index)] != 0; index = after(index))
      if (const Text stored = keyOf(slots[index]); stored == key)
        return decodeBytes(stored.end());
    return {};
  }

  // A later row has a greater slot, so the last of equal keys wins whichever thread comes first.
  void insert(uint64_t hash, uint64_t slot) const {
    for (size_t index = home(hash);; index = after(index)) {
      const std::atomic_ref<uint64_t> place(slots[index]);
      uint64_t seen = place.load(std::memory_order_relaxed);
      while (seen == 0 || (hasTag(seen, hash) && keyOf(seen) == keyOf(slot)))
        if (seen > slot || place.compare_exchange_weak(seen, slot, std::memory_order_relaxed))
          return;
    }
  }

  void insertChunk(size_t chunk, size_t rows) const {
    const char *row = chunks[chunk];
    for (size_t done = 0; done < rows; done += groupSize) {
      const size_t count = std::min(groupSize, rows - done);
      uint64_t hashes[groupSize], newSlots[groupSize];
      for (size_t i = 0; i < count; ++i) {
        const Text key = decodeBytes(row);
        hashes[i] = hashKey(key);
        newSlots[i] = hashes[i] << tagShift | chunk << chunkShift | (row - chunks[chunk]);
        __builtin_prefetch(&slots[home(hashes[i])], 1);
        row = decodeBytes(key.end()).end();
      }
      for (size_t i = 0; i < count; ++i)
        insert(hashes[i], newSlots[i]);
    }
  }
};

LookupTable::View LookupTable::view() const { return {slots_.as<uint64_t>(), chunks_.data()}; }

LookupTable::LookupTable(const RowBuffer &rows, IndexRange chunks, Context &context)
    : fetched_(context.memory, rows.spilledBytes(chunks) + Arena::slack), chunks_{fetched_.data()} {
  char *room = fetched_.data();
  size_t count = 1;
  for (size_t chunk = chunks.begin; chunk < chunks.end; ++chunk) {
    chunks_.push_back(rows.fetch(chunk, room));
    count += rows.chunks()[chunk].rows.size();
  }
  slots_ = Buffer(context.memory, count * bytesPerRow);
  context.pool.forEach(chunks.size(), [&](size_t index, int) {
    view().insertChunk(index + 1, rows.chunks()[chunks.begin + index].rows.size());
  });
}

/// A stored key is followed by enough bytes to load a word.
static bool isStoredKey(Text stored, Text key, uint64_t leadingWord) {
  return stored.size() == key.size() && (wordAt(stored.data()) & leadingMask(key.size())) == leadingWord &&
         (key.size() <= sizeof leadingWord || stored == key);
}

void LookupTable::find(ColumnView<const Value> keys, size_t rows, ColumnView<Value> records) const {
  const View table = view();
  for (size_t first = 0; first < rows; first += groupSize) {
    const size_t count = std::min(groupSize, rows - first);
    uint64_t words[groupSize], hashes[groupSize];
    size_t homes[groupSize];
    const char *candidates[groupSize];
    for (size_t i = 0; i < count; ++i) {
      const Text key = keys[first + i].text();
      words[i] = leadingWord(key);
      hashes[i] = hashKey(key, words[i]);
      homes[i] = table.home(hashes[i]);
      __builtin_prefetch(&table.slots[homes[i]]);
    }
    for (size_t i = 0; i < count; ++i) {
      const uint64_t slot = table.slots[table.nextCandidate(hashes[i], homes[i])];
      candidates[i] = table.rowOf(slot);
      __builtin_prefetch(candidates[i]);
      __builtin_prefetch(candidates[i] + shortRow);
      if (slot == 0)
        candidates[i] = nullptr;
    }
    for (size_t i = 0; i < count; ++i) {
      const Text key = keys[first + i].text();
      Value &record = records[first + i];
      if (!candidates[i])
        record = Value();
      else if (const Text stored = decodeBytes(candidates[i]); isStoredKey(stored, key, words[i])) [[likely]]
        record = decodeBytes(stored.end());
      else
        record = view().recordOf(key, hashes[i]);
    }
  }
}

} // namespace ktrc::rt
