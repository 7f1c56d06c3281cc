// The source behind CSV file input and Text file input.
//
// Settings: those of TextFormat; `file` or `files`, unless input 0 gives the names; `listed`, if names are looked up as
// in a list of files; `ignores_missing`, `skips_bad_files` and `limit`.
// Output 0: a cell for each field; then the file's name, its description, the row's number in the file and its line;
// then the fields that came with the name, if they are carried. Output 1, if any: each file that cannot be opened.
#include "runtime/base/files.h"
#include "runtime/delimited/layout_check.h"
#include "runtime/engine/operator.h"
#include "runtime/engine/thread_pool.h"
#include "runtime/io/archive_url.h"
#include "runtime/io/file_list.h"
#include "runtime/io/unpack.h"
#include "runtime/job/result_files.h"

#include <deque>
#include <ranges>
#include <sys/stat.h>

namespace ktrc::rt {
namespace {

class TextInput final : public Operator {
public:
  explicit TextInput(const OperatorSetup &setup)
      : settings_(setup.settings), site_(setup.site), output_(*setup.outputs[0]),
        reportsBadFiles_(setup.outputs.size() > 1), format_(settings_, site_.variables()), layoutCheck_(format_, site_),
        limit_(settings_["limit"].integer()), slots_(site_) {
    if (!setup.inputs.empty())
      return;
    if (!settings_["listed"].flag()) {
      sources_.push_back({site_.variables().expand(settings_["file"].text())});
      if (sources_[0].name.empty())
        throw Error("no file is named");
      return;
    }
    const FileList files(settings_["files"], site_);
    if (!settings_["ignores_missing"].flag())
      files.checkRequired();
    for (const std::string &problem : files.problems())
      site_.warn(problem);
    for (const std::string &path : files.paths())
      sources_.push_back({path});
    findSmallFiles();
  }

  void consume(const Task &task, size_t, const Batch &names) override {
    task.awaitTurn();
    for (size_t row = 0; row < names.size(); ++row) {
      const Text name = names[row][0].textOrEmpty();
      if (name.empty())
        throw Error("a row has no file name");
      const Value carried = names.layout().packed ? Value(kept_.copy(names.carried(row).text())) : Value();
      for (std::string &path : settings_["listed"].flag() ? filesAt(name) : std::vector{std::string(name)})
        sources_.push_back({std::move(path), carried});
    }
  }

  void endInput(size_t) override { findSmallFiles(); }

  bool claim(const Task &task) override {
    std::optional<Slot> &slot = slots_[task];
    if (!slot)
      slot.emplace(format_);
    slot->file = current_;
    slot->openFault.reset();
    if (!current_ || !current_->claim(slot->work)) {
      slot->file = current_ = nullptr;
      if (claimed_ == sources_.size())
        return false;
      // A file of one block is left to the thread, so that many small ones are opened side by side.
      if (Source &source = sources_[claimed_++]; !source.smallSize)
        current_ = open(source, *slot, false);
    }
    slot->firstSource = claimed_ - 1;
    // Threads that took turns after every small file would mostly wait for each other.
    if (size_t bytes = sources_[claimed_ - 1].smallSize; bytes > 0 && limit_ <= 0 && task.canGather())
      while (claimed_ < sources_.size() && sources_[claimed_].smallSize > 0 &&
             (bytes += sources_[claimed_].smallSize) <= format_.blockSize)
        ++claimed_;
    slot->endSource = claimed_;
    return true;
  }

  void produce(const Task &task) override {
    Slot &slot = *slots_[task];
    for (size_t source = slot.firstSource; source < slot.endSource; ++source) {
      if (source > slot.firstSource) {
        task.gather();
        slot.file = nullptr;
        slot.openFault.reset();
      }
      slot.source = &sources_[source];
      read(task, slot);
    }
  }

  std::string locate(const Task &task, size_t row) override {
    const std::optional<Slot> &slot = slots_[task];
    return slot && slot->file && row < slot->work.table.size() ? placeOf(*slot, slot->work.table.origin(row)) : "";
  }

private:
  enum Result : size_t { Name, Description, RowInFile, Line, Carried };

  struct Source {
    std::string name;
    Value carried;
    std::string description;
    /// Zero unless the file fits in one block.
    size_t smallSize = 0;
  };

  struct Slot {
    explicit Slot(const TextFormat &format) : work(format) {}

    BlockWork work;
    size_t firstSource = 0, endSource = 0;
    Source *source = nullptr;
    std::shared_ptr<TextFile> file;
    std::optional<std::string> openFault;
    std::vector<Value> values;
  };

  void read(const Task &task, Slot &slot) {
    const bool whole = !slot.file;
    if (whole && !slot.openFault)
      open(*slot.source, slot, true);
    if (slot.openFault) {
      site_.warn(*slot.openFault);
      if (reportsBadFiles_)
        task.output(1).push({Text(slot.source->name), Text(*slot.openFault)});
      return;
    }
    BlockWork &work = slot.work;
    slot.file->scan(work);
    if (!whole || limit_ > 0)
      task.awaitTurn();
    slot.file->confirm(work);
    if (limit_ > 0)
      applyLimit(slot);
    task.endTurn();

    countFrames(work);
    layoutCheck_.checkRows(*slot.file, work);
    emitRows(task.output(), slot);
    if (const std::optional<TextFault> &fault = work.result.fault)
      throw Error(placeOf(slot, fault->offset), ": ", fault->message);
  }

  bool wants(Result result) const { return output_.wanted[format_.fields.size() + result]; }

  /// All the files below a folder, or else the one that is named, whether or not it exists.
  std::vector<std::string> filesAt(Text name) const {
    const std::string expanded = site_.variables().expand(name);
    FileList files;
    files.addListed({.name = expanded, .subfolders = true});
    if (!files.paths().empty())
      return files.paths();
    const std::string path = ArchiveUrl::parse(expanded) ? expanded : absolutePath(localPath(expanded));
    struct stat status;
    return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) ? files.paths() : std::vector{path};
  }

  void findSmallFiles() {
    constexpr size_t share = 256;
    if (format_.compression == Compression::None)
      site_.context().pool.forEach((sources_.size() + share - 1) / share, [&](size_t part, int) {
        for (Source &source : sources_ | std::views::drop(part * share) | std::views::take(share)) {
          struct stat status;
          if (stat(source.name.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
              static_cast<size_t>(status.st_size) <= format_.blockSize)
            source.smallSize = status.st_size;
        }
      });
  }

  std::shared_ptr<TextFile> open(Source &source, Slot &slot, bool whole) const {
    try {
      slot.file = std::make_shared<TextFile>(format_, source.name, slot.work, whole);
      slot.work.linesBefore = 0;
      layoutCheck_.checkTop(*slot.file, slot.work);
    } catch (const Error &error) {
      if (!settings_["skips_bad_files"].flag())
        throw;
      slot.openFault = error.what();
      slot.file = nullptr;
      return nullptr;
    }
    offerResultFile(settings_, site_, source.name);
    if (wants(Description))
      source.description = describeFile(source.name);
    if (format_.compression == Compression::Zip && zipEntries(localPath(source.name)).size() > 1)
      site_.warn(cat("only the first of the files in ", quote(source.name), " is read"));
    return slot.file;
  }

  static std::string placeOf(const Slot &slot, size_t offset) {
    return cat(slot.file->name(), ":", slot.work.lineAt(offset));
  }

  /// The lines that PDI has counted in a file when it gives a row, the first being 1.
  int64_t linesCounted(int64_t row) const {
    const LineLayout &layout = format_.layout;
    const size_t pagesBefore = layout.rowsPerPage && row ? (row - 1) / layout.rowsPerPage : 0;
    return row + static_cast<int64_t>(layout.header + pagesBefore * (layout.header + layout.footer));
  }

  /// Headers and footers are input too, and Text file input counts each file as an update.
  void countFrames(const BlockWork &work) const {
    const LineLayout &layout = format_.layout;
    const auto framesUpTo = [&](int64_t row) { return linesCounted(row) - row; };
    if (work.first && settings_["listed"].flag())
      site_.count(&LineCounts::updated, 1);
    if (work.first && work.block.text().empty())
      return;
    const int64_t headers = framesUpTo(work.rowsBefore + static_cast<int64_t>(work.table.size())) -
                            (work.first ? 0 : framesUpTo(work.rowsBefore));
    if (const int64_t lines = headers + (work.last && layout.footer > 0))
      site_.count(&LineCounts::input, lines);
  }

  /// PDI counts headers towards the limit, and checks it after each row, so that every file gives at least one.
  void applyLimit(Slot &slot) {
    BlockWork &work = slot.work;
    if (work.first)
      countedBeforeFile_ = counted_;
    for (size_t rows = 1; rows <= work.table.size(); ++rows) {
      counted_ = countedBeforeFile_ + linesCounted(work.rowsBefore + static_cast<int64_t>(rows));
      if (counted_ >= limit_) {
        work.table.resize(rows);
        work.result.fault.reset();
        return slot.file->stop();
      }
    }
    if (work.first && work.table.size() == 0)
      counted_ += linesCounted(0);
    counted_ += work.last && format_.layout.footer > 0;
  }

  void emitRows(Batch &batch, Slot &slot) const {
    BlockWork &work = slot.work;
    const size_t rows = work.table.size();
    if (rows == 0)
      return;
    batch.cells = work.table.cells(work.block, slot.file->columns().positions);
    constexpr size_t width = Carried + 1;
    const bool varies = wants(RowInFile) || wants(Line);
    slot.values.resize(width * (varies ? rows : 1));
    int64_t line = work.linesBefore + 1;
    for (size_t row = 0, counted = work.block.begin(); row * width < slot.values.size(); ++row) {
      if (wants(Line))
        line += work.block.countLines(counted, work.table.origin(row));
      counted = work.table.origin(row);
      Value *values = &slot.values[row * width];
      values[Name] = Text(slot.source->name);
      values[Description] = Binary{slot.source->description};
      values[RowInFile] = work.rowsBefore + static_cast<int64_t>(row) + 1;
      values[Line] = line;
      values[Carried] = slot.source->carried;
    }
    batch.values = slot.values.data();
    batch.stride = varies ? width : 0;
    batch.count = rows;
  }

  const Settings &settings_;
  const Site &site_;
  const Layout &output_;
  const bool reportsBadFiles_;
  const TextFormat format_;
  const LayoutCheck layoutCheck_;
  const int64_t limit_;
  PerThread<std::optional<Slot>> slots_;

  std::deque<Source> sources_;
  TextBuilder kept_;
  size_t claimed_ = 0;
  std::shared_ptr<TextFile> current_;
  int64_t counted_ = 0, countedBeforeFile_ = 0;
};

} // namespace

KTRC_OPERATOR(text_input, TextInput)

} // namespace ktrc::rt
