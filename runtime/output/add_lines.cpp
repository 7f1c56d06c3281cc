// `add_lines`: passes on a text and the fields carried with it, and adds rows that have only a text. Settings: the
// texts `header`, before the first row, and `footer` and `ending`, after the last; and `footer_every`, which repeats
// the footer as every so many rows. An empty input stays empty.
#include "runtime/engine/operator.h"

namespace ktrc::rt {
namespace {

class AddLines : public SingleBlockOperator {
public:
  explicit AddLines(const OperatorSetup &setup)
      : header_(setup.settings["header"].text()), footer_(setup.settings["footer"].text()),
        ending_(setup.site.variables().expand(setup.settings["ending"].text())),
        footerEvery_(setup.settings["footer_every"].integer()) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    task.awaitTurn();
    for (size_t row = 0; row < rows.size(); ++row) {
      if (sent_ == 0)
        addLine(task, header_);
      if (sent_ > 0 && footerEvery_ > 0 && (sent_ + 1) % footerEvery_ == 0)
        addLine(task, footer_);
      task.output().push({rows[row][0], rows.carried(row)});
      ++sent_;
    }
  }

  void produce(const Task &task) override {
    if (sent_ == 0)
      return;
    addLine(task, footer_);
    if (!trimmed(ending_).empty())
      addLine(task, ending_);
  }

private:
  void addLine(const Task &task, Text text) {
    if (text.empty())
      return;
    task.output().push({text, Value()});
    ++sent_;
  }

  std::string header_, footer_, ending_;
  int64_t footerEvery_, sent_ = 0;
};

} // namespace
KTRC_OPERATOR(add_lines, AddLines)
} // namespace ktrc::rt
