#include "runtime/join/lookup_table.h"

#include "runtime/engine/thread_pool.h"
#include "runtime/memory/key_bytes.h"
#include "runtime/memory/row_codec.h"

namespace ktrc::rt {

constexpr int tagShift = 48, chunkShift = 16;
static_assert(RowBuffer::chunkBytes <= 1 << chunkShift);
/// Rows go through each stage this many at a time, so that their cache misses overlap.
constexpr size_t groupSize = 64;

static bool hasTag(uint64_t slot, uint64_t hash) { return slot >> tagShift == static_cast<uint16_t>(hash); }
static Text takeBytes(const char *&row) { return decodeValue(Type::Binary, row).text(); }

LookupTable::LookupTable(const RowBuffer &rows, IndexRange chunks, Context &context)
    : fetched_(context.memory, rows.spilledBytes(chunks)), chunks_{fetched_.data()} {
  char *room = fetched_.data();
  size_t count = 1;
  for (size_t chunk = chunks.begin; chunk < chunks.end; ++chunk) {
    chunks_.push_back(rows.fetch(chunk, room));
    count += rows.chunks()[chunk].rows.size();
  }
  slotBytes_ = Buffer(context.memory, count * bytesPerRow);
  slots_ = slotBytes_.as<uint64_t>();
  context.pool.forEach(chunks.size(), [&](size_t index, int) {
    insertChunk(index + 1, rows.chunks()[chunks.begin + index].rows.size());
  });
}

inline size_t LookupTable::home(uint64_t hash) const { return static_cast<__uint128_t>(hash) * slots_.size() >> 64; }

inline const char *LookupTable::rowOf(uint64_t slot) const {
  return chunks_[static_cast<uint32_t>(slot >> chunkShift)] + static_cast<uint16_t>(slot);
}

void LookupTable::insertChunk(size_t chunk, size_t rows) {
  const char *row = chunks_[chunk];
  for (size_t done = 0; done < rows; done += groupSize) {
    const size_t count = std::min(groupSize, rows - done);
    uint64_t hashes[groupSize], slots[groupSize];
    for (size_t i = 0; i < count; ++i) {
      const uint64_t place = chunk << chunkShift | (row - chunks_[chunk]);
      hashes[i] = hashKey(takeBytes(row));
      takeBytes(row);
      slots[i] = hashes[i] << tagShift | place;
      __builtin_prefetch(&slots_[home(hashes[i])], 1);
    }
    for (size_t i = 0; i < count; ++i)
      insert(hashes[i], slots[i]);
  }
}

// A later row has a greater slot, so the last of equal keys wins whichever thread comes first.
void LookupTable::insert(uint64_t hash, uint64_t slot) {
  const auto keyOf = [&](uint64_t other) {
    const char *row = rowOf(other);
    return takeBytes(row);
  };
  for (size_t index = home(hash);; index = after(index)) {
    const std::atomic_ref<uint64_t> place(slots_[index]);
    uint64_t seen = place.load(std::memory_order_relaxed);
    while (seen == 0 || (hasTag(seen, hash) && keyOf(seen) == keyOf(slot)))
      if (seen > slot || place.compare_exchange_weak(seen, slot, std::memory_order_relaxed))
        return;
  }
}

/// The first slot from `index` on that is free or may hold the key.
inline size_t LookupTable::nextCandidate(uint64_t hash, size_t index) const {
  while (!hasTag(slots_[index], hash) && slots_[index] != 0)
    index = after(index);
  return index;
}

void LookupTable::find(ColumnView<const Value> keys, size_t rows, ColumnView<Value> records) const {
  for (size_t first = 0; first < rows; first += groupSize) {
    const size_t count = std::min(groupSize, rows - first);
    uint64_t hashes[groupSize];
    size_t candidates[groupSize];
    for (size_t i = 0; i < count; ++i) {
      hashes[i] = hashKey(keys[first + i].text());
      candidates[i] = home(hashes[i]);
      __builtin_prefetch(&slots_[candidates[i]]);
    }
    for (size_t i = 0; i < count; ++i) {
      candidates[i] = nextCandidate(hashes[i], candidates[i]);
      const char *row = rowOf(slots_[candidates[i]]);
      __builtin_prefetch(row);
      __builtin_prefetch(row + 40);
    }
    for (size_t i = 0; i < count; ++i) {
      Value record;
      for (size_t index = candidates[i]; slots_[index] != 0; index = nextCandidate(hashes[i], after(index)))
        if (const char *row = rowOf(slots_[index]); sameKey(takeBytes(row), keys[first + i].text())) [[likely]] {
          record = takeBytes(row);
          break;
        }
      records[first + i] = record;
    }
  }
}

} // namespace ktrc::rt
