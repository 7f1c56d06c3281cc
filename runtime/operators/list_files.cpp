// `list_files`: a row with the description of each file in the FileList `files`; or, with an input, of each file that
// a row's name, mask and exclusion mask select. Settings: `kinds`, `subfolders`, `needs_file`, `allows_none`.
#include "runtime/engine/operator.h"
#include "runtime/io/file_list.h"

namespace ktrc::rt {
namespace {

class ListFiles final : public SingleBlockOperator {
public:
  explicit ListFiles(const OperatorSetup &setup)
      : settings_(setup.settings), site_(setup.site), kinds_(static_cast<FileKinds>(settings_["kinds"].integer())),
        hasInput_(!setup.inputs.empty()) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    for (size_t row = 0; row < rows.size(); ++row) {
      const auto text = [&](size_t index) { return site_.variables().expand(rows[row][index].textOrEmpty()); };
      if (text(0).empty())
        continue;
      FileList list;
      list.add({text(0), text(1), text(2), false, settings_["subfolders"].flag()}, kinds_);
      give(task, list, rows.carried(row));
    }
  }

  void produce(const Task &task) override {
    if (hasInput_)
      return;
    const FileList list(settings_["files"], site_, kinds_);
    if (!list.paths().empty() || !settings_["allows_none"].flag())
      list.checkRequired();
    if (settings_["needs_file"].flag())
      list.checkNotEmpty();
    give(task, list, {});
  }

private:
  void give(const Task &task, const FileList &list, Value carried) const {
    for (const std::string &path : list.paths()) {
      const Value file = Binary{task.text().copy(describeFile(path))};
      hasInput_ ? task.output().push({file, carried}) : task.output().push({file});
      task.flushIfFull();
    }
  }

  const Settings &settings_;
  const Site &site_;
  const FileKinds kinds_;
  const bool hasInput_;
};

} // namespace

KTRC_OPERATOR(list_files, ListFiles)

} // namespace ktrc::rt
