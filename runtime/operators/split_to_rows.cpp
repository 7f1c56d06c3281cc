// `split_to_rows`: a row for each part of its argument, a String, in which null counts as "". Its results are the part
// and how many came before it in the same String. Settings: those of a Pattern, which matches the delimiters.
#include "runtime/engine/operator.h"
#include "runtime/functions/regex.h"
#include "runtime/regex/regex.h"

namespace ktrc::rt {
namespace {

class SplitToRows : public Operator {
public:
  explicit SplitToRows(const OperatorSetup &setup) : delimiter_(setup.settings, setup.site), parts_(setup.site) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    std::vector<Text> &parts = parts_[task];
    Batch &output = task.output();
    for (size_t row = 0; row < rows.size(); ++row) {
      delimiter_.regex().split(rows[row][0].textOrEmpty(), parts, -1);
      for (size_t i = 0; i < parts.size(); ++i) {
        output.push({parts[i], static_cast<int64_t>(i), rows.carried(row)});
        if (output.isFull())
          task.flush();
      }
    }
  }

private:
  Pattern delimiter_;
  PerThread<std::vector<Text>> parts_;
};

} // namespace
KTRC_OPERATOR(split_to_rows, SplitToRows)
} // namespace ktrc::rt
