// `table`: a source of constant rows. Settings: `rows`, a list of lists of texts or null. Its results are Strings.
#include "runtime/engine/operator.h"

namespace ktrc::rt {
namespace {

class Table : public SingleBlockOperator {
public:
  explicit Table(const OperatorSetup &setup) : rows_(setup.settings["rows"].items()) {}

  void produce(const Task &task) override {
    Batch &out = task.output();
    for (const Settings &row : rows_) {
      const std::vector<Settings> &cells = row.items();
      Value *values = out.reserveRow();
      for (size_t i = 0; i < out.layout().visible; ++i)
        values[i] = i < cells.size() && !cells[i].isMissing() ? Value(Text(cells[i].text())) : Value();
      out.commitRow();
    }
  }
  std::string locate(const Task &, size_t row) override { return cat("row ", row + 1); }

private:
  const std::vector<Settings> &rows_;
};

} // namespace
KTRC_OPERATOR(table, Table)
} // namespace ktrc::rt
