// `merge_join`: joins inputs that are sorted on their one argument, a Binary key. All but the last are stored. The
// output carries from each input in turn, and has every combination of the rows with one key, the first input varying
// fastest. Settings:
//   inputs   for each: `required`, if no row is made without it; and its `step` and `key`, for messages
//   pairs    there are two inputs, and the rows with one key are paired off in order instead
//
// A block needs from those before it only their last key, so the blocks are joined in parallel. Unsorted input is
// joined one block at a time, and is an error only if a match is missed.
#include "runtime/join/merger.h"

namespace ktrc::rt {
namespace {

class MergeJoin : public Operator {
public:
  explicit MergeJoin(const OperatorSetup &setup)
      : context_(setup.site.context()), last_(setup.inputs.size() - 1), inputs_{setup.settings}, mergers_(setup.site),
        finished_(setup.settings["inputs"].items().back()["required"].flag()) {
    for (size_t input = 0; input < last_; ++input)
      inputs_.stored.emplace_back(setup.site);
    position_.groups.resize(last_);
  }

  void consume(const Task &task, size_t input, const Batch &rows) override {
    if (input < last_)
      return inputs_.stored[input].rows.append(task, rows);
    Merger &merger = mergerOf(task);
    const bool ascends = keysAscend(rows[0], rows.stride, rows.size());
    task.awaitTurn();
    merger.position = position_;
    if (!position_.unsortedInput && ascends && (position_.run == 0 || position_.key <= rows[0]->text())) {
      skip(rows);
      task.endTurn();
      merger.seek();
      return merger.join(task, rows);
    }
    merger.seek();
    noteUnsorted(merger.position, last_);
    merger.join(task, rows);
    position_ = merger.position;
  }

  void endInput(size_t input) override {
    if (input == last_)
      return;
    inputs_.stored[input].seal(context_);
    for (size_t stored = 0; stored < last_ && input + 1 == last_; ++stored)
      if (!inputs_.stored[stored].isSorted())
        noteUnsorted(position_, stored);
  }

  // What is left of a single stored input has no matches, so it can be divided anywhere.
  bool claim(const Task &task) override {
    if (finished_ || last_ == 0)
      return false;
    Merger &merger = mergerOf(task);
    merger.position = position_;
    merger.seek();
    const size_t end = merger.position.groups[0].end + rowsPerBlock;
    position_ = {.groups = {{end, end}}};
    finished_ = last_ > 1 || end >= inputs_.stored[0].rows.size();
    return true;
  }
  void produce(const Task &task) override { mergerOf(task).finish(task, last_ > 1 ? SIZE_MAX : rowsPerBlock); }

  void close() override { inputs_.stored.clear(); }

private:
  static constexpr size_t rowsPerBlock = 4096;

  Merger &mergerOf(const Task &task) { return mergers_[task] ? *mergers_[task] : mergers_[task].emplace(inputs_); }

  /// Moves the shared position past sorted rows, without joining them.
  void skip(const Batch &rows) {
    const Text key = rows[rows.size() - 1]->text();
    size_t run = 1;
    while (run < rows.size() && rows[rows.size() - 1 - run]->text() == key)
      ++run;
    position_.run = key == position_.key ? position_.run + run : run;
    position_.key = key;
  }

  void noteUnsorted(MergePosition &position, size_t input) {
    if (position.unsortedInput)
      return;
    position.unsortedInput = input;
    for (KeyedRows &stored : inputs_.stored)
      stored.countKeys(context_.memory);
  }

  Context &context_;
  const size_t last_;
  MergeInputs inputs_;
  MergePosition position_;
  PerThread<std::optional<Merger>> mergers_;
  bool finished_;
};

} // namespace
KTRC_OPERATOR(merge_join, MergeJoin)
} // namespace ktrc::rt
