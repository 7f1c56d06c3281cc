// `hold`: keeps every row of its input, and gives them back in order when the input has ended. The scheduler puts one
// where rows would reach an operator's later input before its earlier inputs have ended.
// Settings: `after`, the steps that the scheduler must also finish first.
#include "runtime/memory/row_buffer.h"

namespace ktrc::rt {
namespace {

class Hold : public Operator {
public:
  explicit Hold(const OperatorSetup &setup)
      : rows_(std::in_place, setup.site, setup.inputs[0]->types), claimed_(setup.site) {}

  void consume(const Task &task, size_t, const Batch &rows) override { rows_->append(task, rows); }

  void endInput(size_t) override {
    constexpr size_t blockBytes = 256 << 10;
    rows_->seal();
    blocks_ = rows_->divide(blockBytes);
  }

  bool claim(const Task &task) override {
    claimed_[task].block = next_;
    return next_++ < blocks_.size();
  }

  void produce(const Task &task) override {
    RowPage &page = claimed_[task].page;
    page.load(*rows_, blocks_[claimed_[task].block]);
    task.output().values = page[0];
    task.output().count = page.size();
  }

  void close() override { rows_.reset(); }

private:
  struct Claim {
    size_t block;
    RowPage page;
  };

  std::optional<RowBuffer> rows_;
  std::vector<IndexRange> blocks_;
  size_t next_ = 0;
  PerThread<Claim> claimed_;
};

} // namespace
KTRC_OPERATOR(hold, Hold)
} // namespace ktrc::rt
