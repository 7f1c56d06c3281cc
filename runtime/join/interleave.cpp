// `interleave`: merges sorted lanes into one. Its stored input has two arguments: a Binary key, and the row's lane.
// Settings: `lanes`, how many.
#include "runtime/memory/key_bytes.h"
#include "runtime/memory/row_buffer.h"

#include <algorithm>
#include <deque>

namespace ktrc::rt {
namespace {

class Interleave : public Operator {
public:
  explicit Interleave(const OperatorSetup &setup) : claimed_(setup.site) {
    for (int64_t lane = setup.settings["lanes"].integer(); lane > 0; --lane)
      lanes_.emplace_back(setup.site);
  }

  void consume(const Task &task, size_t, const Batch &rows) override {
    std::vector<RowBuffer::Writer> writers;
    for (Lane &lane : lanes_)
      writers.emplace_back(lane.rows, task.block());
    for (size_t row = 0; row < rows.size(); ++row) {
      const Value keyAndRecord[] = {rows[row][0], rows.carried(row)};
      writers[rows[row][1].integer()].add(keyAndRecord);
    }
    for (RowBuffer::Writer &writer : writers)
      writer.finish();
  }

  void endInput(size_t) override {
    for (auto lane = lanes_.rbegin(); lane != lanes_.rend(); ++lane) {
      lane->rows.seal();
      if (lane->rows.size() > 0)
        queue_.push_back({OrderedKey(lane->cursor[0]->text()), &*lane});
    }
    std::ranges::stable_sort(queue_, std::less<>(), &Head::key);
  }

  // The order of equal keys depends on all that came before, so the merge itself runs on one thread at a time.
  bool claim(const Task &task) override {
    constexpr size_t rowsPerBlock = 4096;
    auto &[records, bytes] = claimed_[task];
    records.clear();
    bytes.clear();
    while (!queue_.empty() && records.size() < rowsPerBlock) {
      Lane &lane = *queue_.front().lane;
      const Text record = lane.cursor[lane.next][1].text();
      records.emplace_back(lane.rows.hasSpilled() ? bytes.copy(record) : record);
      if (++lane.next < lane.rows.size())
        requeue({OrderedKey(lane.cursor[lane.next]->text()), &lane});
      else
        queue_.erase(queue_.begin());
    }
    return !records.empty();
  }

  void produce(const Task &task) override {
    task.output().values = claimed_[task].records.data();
    task.output().count = claimed_[task].records.size();
  }

  void close() override { lanes_.clear(); }

private:
  struct Lane {
    explicit Lane(const Site &site) : rows(site, {Type::Binary, Type::Binary}), cursor(rows) {}
    RowBuffer rows;
    RowCursor cursor;
    size_t next = 0;
  };
  struct Head {
    OrderedKey key;
    Lane *lane;
  };
  struct Block {
    std::vector<Value> records;
    TextBuilder bytes;
  };

  /// Replaces the first head. As in PDI, the new one goes just before the first equal key that a bisection meets.
  void requeue(Head head) {
    IndexRange left{1, queue_.size()};
    while (left.size() > 0) {
      const size_t middle = left.begin + (left.size() - 1) / 2;
      if (queue_[middle].key < head.key)
        left.begin = middle + 1;
      else
        left = {queue_[middle].key == head.key ? middle : left.begin, middle};
    }
    for (size_t i = 1; i < left.begin; ++i)
      queue_[i - 1] = queue_[i];
    queue_[left.begin - 1] = head;
  }

  std::deque<Lane> lanes_;
  /// The next row of each lane that has one, in order.
  std::vector<Head> queue_;
  PerThread<Block> claimed_;
};

} // namespace
KTRC_OPERATOR(interleave, Interleave)
} // namespace ktrc::rt
