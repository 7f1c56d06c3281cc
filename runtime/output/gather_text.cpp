// `gather_text`: joins the texts of every so many `rows`, or of all, between a `header` and a `footer`. A full group
// carries the fields of its last row, and a short one at the end carries nulls.
#include "runtime/engine/operator.h"

namespace ktrc::rt {
namespace {

class GatherText : public SingleBlockOperator {
public:
  explicit GatherText(const OperatorSetup &setup)
      : header_(setup.settings["header"].text()), footer_(setup.settings["footer"].text()),
        groupSize_(setup.settings["rows"].integer()), group_(header_) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    task.awaitTurn();
    for (size_t row = 0; row < rows.size(); ++row) {
      group_ += rows[row][0].text();
      if (++gathered_ == groupSize_) {
        task.output().push({task.text().copy(group_ += footer_), rows.carried(row)});
        group_.resize(header_.size());
        gathered_ = 0;
      }
    }
  }

  void produce(const Task &task) override {
    if (gathered_ > 0)
      task.output().push({Text(group_ += footer_), Value()});
  }

private:
  const std::string &header_, &footer_;
  int64_t groupSize_, gathered_ = 0;
  std::string group_;
};

} // namespace
KTRC_OPERATOR(gather_text, GatherText)
} // namespace ktrc::rt
