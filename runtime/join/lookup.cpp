// `lookup`: input 0, which is stored, is the table, and input 1 the rows that probe it. Each has one argument, a Binary
// key. For each probe, in order, the output carries the last row of the table with its key, or nulls, and the probe.
#include "runtime/join/lookup_table.h"
#include "runtime/join/partitioned_lookup.h"

namespace ktrc::rt {
namespace {

class Lookup : public Operator {
public:
  explicit Lookup(const OperatorSetup &setup)
      : site_(setup.site), probeTypes_(setup.inputs[1]->types), rows_(std::in_place, site_, setup.inputs[0]->types),
        claimed_(site_) {}

  void consume(const Task &task, size_t input, const Batch &rows) override {
    if (input == 0)
      rows_->append(task, rows);
    else if (partitioned_)
      partitioned_->addProbes(task, rows);
    else
      probe(rows, task.output());
  }

  void endInput(size_t input) override {
    if (input == 0)
      build();
    else if (partitioned_)
      partitioned_->lookUp();
  }

  bool claim(const Task &task) override { return partitioned_ && (claimed_[task] = next_++) < partitioned_->blocks(); }
  void produce(const Task &task) override { partitioned_->produce(task, claimed_[task]); }

  void close() override {
    partitioned_.reset();
    table_.reset();
    rows_.reset();
  }

private:
  void build() {
    rows_->seal();
    const MemoryBudget &budget = site_.context().memory;
    const size_t needed = rows_->spilledBytes(rows_->allChunks()) + rows_->size() * LookupTable::bytesPerRow;
    if (budget.used() + needed <= budget.limit() || needed <= budget.limit() / 16) {
      table_.emplace(*rows_, rows_->allChunks(), site_.context());
      return;
    }
    partitioned_.emplace(site_, *rows_, probeTypes_);
    rows_.reset();
  }

  void probe(const Batch &rows, Batch &out) const {
    for (size_t row = 0; row < rows.size(); ++row)
      out.push({Value(), rows.carried(row)});
    table_->find({rows[0], rows.stride}, rows.size(), {out.values, out.stride});
  }

  const Site &site_;
  const std::vector<Type> &probeTypes_;
  std::optional<RowBuffer> rows_;
  std::optional<LookupTable> table_;
  std::optional<PartitionedLookup> partitioned_;
  size_t next_ = 0;
  PerThread<size_t> claimed_;
};

} // namespace
KTRC_OPERATOR(lookup, Lookup)
} // namespace ktrc::rt
