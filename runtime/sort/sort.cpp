// `sort`: gives the rows of its stored input in the order of their one argument, a key. Equal keys keep their order.
#include "runtime/engine/operator.h"
#include "runtime/engine/thread_pool.h"
#include "runtime/sort/spilled_runs.h"

namespace ktrc::rt::sort {
namespace {

/// The rows that one thread has taken and not spilled.
class Holding {
public:
  explicit Holding(MemoryBudget &budget) : budget_(budget), arena_(budget) {}
  ~Holding() { releaseReserve(); }

  void add(int64_t block, const Batch &rows) {
    constexpr int rowBits = 36;
    size_t size = Record::slack;
    for (size_t row = 0; row < rows.size(); ++row)
      size += Record::sizeFor(rows[row][0].text(), rows.carried(row).text());
    char *out = arena_.allocate(size);
    segments_.push_back({reinterpret_cast<const Record *>(out), rows.size()});
    uint64_t position = std::max(nextPosition_, static_cast<uint64_t>(block) << rowBits);
    Variation variation = variation_;
    for (const Value *row = rows[0], *end = rows[rows.size()]; row != end; row += 2) {
      variation.add(row[0].text());
      out = Record::write(out, row[0].text(), position++, row[1].text());
    }
    variation_ = variation;
    nextPosition_ = position;
    reserve_ += rows.size() * bytesToSortRecord;
    budget_.charge(rows.size() * bytesToSortRecord);
  }

  size_t footprint() const { return arena_.footprint() + reserve_; }

  /// The records stay here.
  void handOver(Unsorted &records) {
    records.segments.insert(records.segments.end(), segments_.begin(), segments_.end());
    records.variation.merge(std::exchange(variation_, {}));
    segments_.clear();
    releaseReserve();
  }

  void spill(SpilledRuns &runs) {
    Unsorted records;
    handOver(records);
    runs.write(sortRecords(records, budget_, nullptr).as<Entry>(), arena_.footprint());
    arena_.clear();
  }

private:
  void releaseReserve() { budget_.release(std::exchange(reserve_, 0)); }

  MemoryBudget &budget_;
  Arena arena_;
  std::vector<Segment> segments_;
  Variation variation_;
  uint64_t nextPosition_ = 0;
  /// Charged now for what sorting will need.
  size_t reserve_ = 0;
};

class Sort : public Operator {
public:
  explicit Sort(const OperatorSetup &setup)
      : context_(setup.site.context()), spilled_(std::in_place, setup.site), threads_(setup.site) {
    for (size_t thread = 0; thread < threads_.size(); ++thread)
      threads_[thread].holding.emplace(context_.memory);
  }

  void consume(const Task &task, size_t, const Batch &rows) override {
    Holding &holding = *threads_[task].holding;
    holding.add(task.block(), rows);
    if (context_.memory.isTight(holding.footprint() * threads_.size()))
      holding.spill(*spilled_);
  }

  void endInput(size_t) override {
    if (!spilled_->empty()) {
      context_.pool.forEach(threads_.size(), [&](size_t thread, int) { threads_[thread].holding->spill(*spilled_); });
      return spilled_->endWriting();
    }
    Unsorted records;
    for (size_t thread = 0; thread < threads_.size(); ++thread)
      threads_[thread].holding->handOver(records);
    std::ranges::sort(records.segments, {},
                      [](const Segment &segment) { return segment.first->key(true).substr(segment.first->keySize); });
    sorted_ = sortRecords(records, context_.memory, &context_.pool);
    unclaimed_ = sorted_.as<Entry>();
  }

  bool claim(const Task &task) override {
    Thread &thread = threads_[task];
    if (!spilled_->empty())
      return spilled_->nextInterval(thread.interval);
    thread.claimed = unclaimed_.first(std::min(unclaimed_.size(), rowsPerBlock));
    unclaimed_ = unclaimed_.subspan(thread.claimed.size());
    return !thread.claimed.empty();
  }

  void produce(const Task &task) override {
    Thread &thread = threads_[task];
    if (spilled_->empty())
      return give(task, thread.claimed);
    give(task, sortRecords(spilled_->read(thread.interval, thread.read), context_.memory, nullptr).as<Entry>());
  }

  void close() override {
    for (size_t thread = 0; thread < threads_.size(); ++thread) {
      threads_[thread].holding.reset();
      threads_[thread].read = {};
    }
    sorted_ = {};
    spilled_.reset();
  }

private:
  static constexpr size_t rowsPerBlock = 4096;

  struct Thread {
    std::optional<Holding> holding;
    std::span<const Entry> claimed;
    SpilledRuns::Interval interval;
    Buffer read;
  };

  static void give(const Task &task, std::span<const Entry> entries) {
    Batch &out = task.output();
    for (const Entry &entry : entries) {
      if (out.size() == 8 * rowsPerBlock)
        task.flush();
      out.push({entry.record->handle()});
    }
  }

  Context &context_;
  std::optional<SpilledRuns> spilled_;
  PerThread<Thread> threads_;
  Buffer sorted_;
  std::span<const Entry> unclaimed_;
};

} // namespace
} // namespace ktrc::rt::sort

KTRC_OPERATOR(sort, ktrc::rt::sort::Sort)
