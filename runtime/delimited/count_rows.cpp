// `count_rows`: counts the rows of files by their separators. Settings: `separator`, which may hold variables and of
// which the first character counts, or else `crlf`; and `counts_unended`, to count text after the last separator.
// Results: the number of rows, and of files so far. With an input, whose argument is a file's name and which it
// carries, it gives a row for each. Otherwise it gives one row for all its `files`.
#include "runtime/base/files.h"
#include "runtime/engine/operator.h"
#include "runtime/io/archive_url.h"
#include "runtime/io/file_list.h"
#include "runtime/io/input_file.h"
#include "runtime/job/result_files.h"
#include "runtime/text/unicode.h"

#include <algorithm>
#include <sys/stat.h>
#include <utility>

namespace ktrc::rt {
namespace {

class CountRows final : public Operator {
public:
  explicit CountRows(const OperatorSetup &setup)
      : settings_(setup.settings), site_(setup.site), countsUnended_(setup.settings["counts_unended"].flag()),
        separator_(setup.settings["crlf"].flag()
                       ? Text("\r\n")
                       : substring(site_.variables().expand(setup.settings["separator"].text()), 0, 1)) {
    if (separator_.empty())
      throw Error("the row separator is empty");
    if (setup.inputs.empty())
      listed_.emplace(setup.settings["files"], site_).checkNotEmpty();
  }

  void consume(const Task &task, size_t, const Batch &names) override {
    task.awaitTurn();
    int64_t files = filesBefore_;
    filesBefore_ += static_cast<int64_t>(names.size());
    task.endTurn();
    for (size_t row = 0; row < names.size(); ++row) {
      if (names[row][0].textOrEmpty().empty())
        throw Error("a row has no file name");
      task.output().push({count(names[row][0].text()), ++files, names.carried(row)});
    }
  }

  bool claim(const Task &) override { return listed_ && !std::exchange(claimed_, true); }

  void produce(const Task &task) override {
    for (const std::string &problem : listed_->problems())
      site_.warn(problem);
    int64_t rows = 0;
    for (const std::string &path : listed_->paths())
      rows += count(path);
    task.output().push({rows, static_cast<int64_t>(listed_->paths().size())});
  }

private:
  /// As in PDI, a folder and a file that does not exist have no rows.
  int64_t count(Text name) const {
    if (struct stat status;
        !ArchiveUrl::parse(name) && (stat(localPath(name).c_str(), &status) != 0 || S_ISDIR(status.st_mode))) {
      site_.warn(cat(quote(name), " is no file, and counts as having no rows"));
      return 0;
    }
    InputFile file(name);
    offerResultFile(settings_, site_, name);
    constexpr size_t blockSize = 128 << 10;
    // The end of each block stays in front of the next, for a separator that straddles them.
    const size_t overlap = separator_.size() - 1;
    std::string buffer(overlap + blockSize, 0);
    int64_t rows = 0;
    bool unended = false;
    while (const size_t size = file.read(buffer.data() + overlap, blockSize)) {
      const Text text(buffer.data(), overlap + size);
      if (overlap == 0)
        rows += std::ranges::count(text, separator_[0]);
      else
        for (size_t at = 0; (at = text.find(separator_, at)) != text.npos; ++at)
          ++rows;
      unended = !text.ends_with(separator_);
      std::memmove(buffer.data(), text.data() + size, overlap);
    }
    return rows + (countsUnended_ && unended);
  }

  const Settings &settings_;
  const Site &site_;
  const bool countsUnended_;
  const std::string separator_;
  std::optional<FileList> listed_;
  bool claimed_ = false;
  int64_t filesBefore_ = 0;
};

} // namespace
KTRC_OPERATOR(count_rows, CountRows)
} // namespace ktrc::rt
