// A stable radix sort, most significant digit first, on digests of the keys. Records are looked at again only where
// digests tie; those entries then get digests of the next part of their keys.
#include "runtime/sort/radix_sort.h"

#include "runtime/engine/thread_pool.h"

namespace ktrc::rt::sort {
namespace {

/// Entries that are in the right place as a whole, but not yet among themselves.
struct Range {
  size_t begin, end;
  /// Keys with equal digests agree in this many bytes.
  size_t depth;
  /// Keys with equal digests are equal.
  bool digestsDecide;
  /// Which of the two arrays holds them. Sorted entries end up in array 0.
  int side;

  size_t size() const { return end - begin; }
  Range slice(size_t from, size_t to) const { return {from, to, depth, digestsDecide, side}; }
};

constexpr size_t fewEntries = 24;

template <class Less>
void insertionSort(const Entry *from, std::span<Entry> to, Less less) {
  for (size_t i = 0; i < to.size(); ++i) {
    const Entry entry = from[i];
    size_t hole = i;
    for (; hole > 0 && less(entry, to[hole - 1]); --hole)
      to[hole] = to[hole - 1];
    to[hole] = entry;
  }
}

/// Splits ranges into smaller ones. With a pool, all threads work on each range.
class Splitter {
public:
  Splitter(std::array<Entry *, 2> arrays, bool byPosition, ThreadPool *pool)
      : arrays_(arrays), byPosition_(byPosition), pool_(pool), parts_(pool ? 4 * pool->size() : 1) {}

  /// Sorts the range, but for the parts that have at most `left` entries, which it returns.
  std::vector<Range> sort(Range range, size_t left = 0) {
    std::vector<Range> small;
    for (pending_.push_back(range); !pending_.empty();) {
      range = pending_.back();
      pending_.pop_back();
      if (range.size() <= left)
        small.push_back(range);
      else
        split(range);
    }
    return small;
  }

private:
  std::span<Entry> entriesOf(const Range &range) const { return {arrays_[range.side] + range.begin, range.size()}; }
  std::span<Entry> homeOf(const Range &range) const { return {arrays_[0] + range.begin, range.size()}; }
  Text keyFrom(const Record &record, size_t depth) const { return record.key(byPosition_).substr(depth); }

  template <class Work>
  void forEachPart(const Range &range, Work work) const {
    const std::span<Entry> entries = entriesOf(range);
    if (!pool_)
      return work(0, entries);
    pool_->forEach(parts_, [&](size_t part, int) {
      const size_t begin = entries.size() * part / parts_, end = entries.size() * (part + 1) / parts_;
      work(part, entries.subspan(begin, end - begin));
    });
  }

  void split(const Range &range) {
    if (range.size() <= fewEntries) {
      sortByInsertion(range);
    } else if (const uint64_t varying = varyingBits(range)) {
      distribute(range, varying);
    } else if (!areKeysEqual(range)) {
      pending_.push_back(digestFurther(range));
    } else if (range.side != 0) {
      std::ranges::copy(entriesOf(range), homeOf(range).begin());
    }
    breakTies();
  }

  /// For a range of equal digests. No key is a prefix of another, so if one has ended they all have.
  bool areKeysEqual(const Range &range) const {
    return range.digestsDecide || entriesOf(range)[0].record->key(byPosition_).size() <= range.depth;
  }

  uint64_t varyingBits(const Range &range) const {
    std::atomic<uint64_t> varying = 0;
    forEachPart(range, [&, first = entriesOf(range)[0].digest](size_t, std::span<Entry> entries) {
      uint64_t bits = 0;
      for (const Entry &entry : entries)
        bits |= entry.digest ^ first;
      varying |= bits;
    });
    return varying;
  }

  Range digestFurther(const Range &range) const {
    Variation variation;
    std::mutex mutex;
    forEachPart(range, [&](size_t, std::span<Entry> entries) {
      Variation own;
      forEachRecord(entries, [&](const Record &record) { own.add(keyFrom(record, range.depth)); });
      const std::lock_guard lock(mutex);
      variation.merge(own);
    });
    const Digester digest(variation);
    forEachPart(range, [&](size_t, std::span<Entry> entries) {
      Entry *entry = entries.data();
      forEachRecord(entries, [&](const Record &record) { entry++->digest = digest(keyFrom(record, range.depth)); });
    });
    const size_t covered = digest.bytesCovered();
    return {range.begin, range.end, range.depth + covered, variation.longest <= covered, range.side};
  }

  /// Moves the entries to the other array, in the order of their highest bits that vary.
  void distribute(Range range, uint64_t varying) {
    const int widest = pool_ ? 12 : 13, top = std::bit_width(varying);
    const int width = std::min({static_cast<int>(std::bit_width(range.size())), widest, top}), shift = top - width;
    const size_t buckets = size_t{1} << width;
    const auto bucketOf = [=](const Entry &entry) { return entry.digest >> shift & (buckets - 1); };

    cursors_.assign(parts_ * buckets, 0);
    forEachPart(range, [&](size_t part, std::span<Entry> entries) {
      size_t *counts = &cursors_[part * buckets];
      std::ranges::for_each(entries, [=](const Entry &entry) { ++counts[bucketOf(entry)]; });
    });
    const size_t largest = countsToCursors(range.begin, buckets);
    forEachPart(range, [&](size_t part, std::span<Entry> entries) {
      size_t *cursors = &cursors_[part * buckets];
      Entry *out = arrays_[!range.side];
      std::ranges::for_each(entries, [=](const Entry &entry) { out[cursors[bucketOf(entry)]++] = entry; });
    });
    range.side = !range.side;

    // Small buckets that are neighbours are finished together.
    size_t unsorted = range.begin, begin = range.begin;
    for (size_t end : std::span(cursors_).last(largest > fewEntries ? buckets : 0)) {
      if (end - begin > fewEntries) {
        sortByInsertion(range.slice(unsorted, begin));
        pending_.push_back(range.slice(begin, end));
        unsorted = end;
      }
      begin = end;
    }
    sortByInsertion(range.slice(unsorted, range.end));
  }

  /// Returns the size of the largest bucket.
  size_t countsToCursors(size_t next, size_t buckets) {
    size_t largest = 0;
    for (size_t *counts = cursors_.data(), *end = counts + parts_ * buckets, bucket = 0; bucket < buckets; ++bucket) {
      const size_t begin = next;
      for (size_t *count = counts + bucket; count < end; count += buckets)
        next += std::exchange(*count, next);
      largest = std::max(largest, next - begin);
    }
    return largest;
  }

  /// For a range in which no entry is far from its place. Ties are left for later, so that their records can arrive.
  void sortByInsertion(const Range &range) {
    const std::span<Entry> sorted = homeOf(range);
    insertionSort(entriesOf(range).data(), sorted, [](const Entry &a, const Entry &b) { return a.digest < b.digest; });
    if (range.digestsDecide)
      return;
    for (size_t begin = 0, end = 1; begin < sorted.size(); begin = end++) {
      for (; end < sorted.size() && sorted[end].digest == sorted[begin].digest; ++end)
        sorted[end].record->prefetch();
      if (end - begin > 1) {
        sorted[begin].record->prefetch();
        ties_.push_back(range.slice(range.begin + begin, range.begin + end));
      }
    }
  }

  void breakTies() {
    for (const Range &tie : ties_)
      insertionSort(homeOf(tie).data(), homeOf(tie), [&](const Entry &a, const Entry &b) {
        return a.record->key(byPosition_) < b.record->key(byPosition_);
      });
    ties_.clear();
  }

  std::array<Entry *, 2> arrays_;
  bool byPosition_;
  ThreadPool *pool_;
  size_t parts_;
  std::vector<Range> pending_, ties_;
  /// For each part and bucket, where its next entry goes.
  std::vector<size_t> cursors_;
};

void makeEntries(Segment segment, const Digester &digest, bool byPosition, Entry *out) {
  constexpr size_t bytesAhead = 2048;
  const Record *record = segment.first;
  for (Entry &entry : std::span(out, segment.count)) {
    __builtin_prefetch(record->start() + bytesAhead);
    entry = {digest(record->key(byPosition)), record};
    record = record->next();
  }
}

} // namespace

Buffer sortRecords(const Unsorted &records, MemoryBudget &budget, ThreadPool *pool) {
  const std::vector<Segment> &segments = records.segments;
  std::vector<size_t> starts{0};
  for (const Segment &segment : segments)
    starts.push_back(starts.back() + segment.count);
  const size_t count = starts.back();
  Buffer sorted(budget, count * sizeof(Entry));
  const Buffer spare(budget, sorted.size());
  const std::array arrays{sorted.as<Entry>().data(), spare.as<Entry>().data()};

  const Digester digest(records.variation);
  const auto fill = [&](size_t i, int) { makeEntries(segments[i], digest, records.byPosition, arrays[0] + starts[i]); };
  const Range all{0, count, digest.bytesCovered(), records.variation.longest <= digest.bytesCovered(), 0};
  constexpr size_t worthSharing = 1 << 15;
  if (!pool || count <= worthSharing) {
    for (size_t i = 0; i < segments.size(); ++i)
      fill(i, 0);
    Splitter(arrays, records.byPosition, nullptr).sort(all);
    return sorted;
  }
  pool->forEach(segments.size(), fill);
  const std::vector<Range> shares =
      Splitter(arrays, records.byPosition, pool).sort(all, std::max(worthSharing, count / 8 / pool->size()));
  pool->forEach(shares.size(), [&](size_t i, int) { Splitter(arrays, records.byPosition, nullptr).sort(shares[i]); });
  return sorted;
}

} // namespace ktrc::rt::sort
