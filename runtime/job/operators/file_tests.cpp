// The entries that look at files and change none. With `counts_failure`, an answer of no counts as an error.
#include "runtime/base/files.h"
#include "runtime/engine/log.h"
#include "runtime/functions/file_system.h"
#include "runtime/io/archive_url.h"
#include "runtime/job/file_entry.h"
#include "runtime/job/pause.h"
#include "runtime/job/threshold.h"
#include "runtime/time/calendar.h"

namespace ktrc::rt {
namespace {

/// `files_exist`: whether each item names something that can be read.
class FilesExist : public FileEntry {
public:
  using FileEntry::FileEntry;

  void run() override {
    int64_t missing = 0;
    forEachItem(1, [&](const Item &item) {
      const std::optional<ArchiveUrl> url = ArchiveUrl::parse(item[0]);
      missing += url ? !fn::pathKind(url->text()) : item[0].empty() || !fn::pathIsReadable(pathOf(item[0]));
    });
    if (missing + errors > 0)
      result().fail(errors + (settings["counts_failure"].flag() ? missing : 0));
  }
};

/// `folder_is_empty`: whether no file in `folder`, or its `subfolders`, matches the `mask`.
class FolderIsEmpty : public FileEntry {
public:
  using FileEntry::FileEntry;

  void run() override {
    const std::string folder = pathOf(expanded("folder"));
    requireFolder(folder, false);
    if (!findFiles({.name = folder, .mask = expanded("mask"), .subfolders = settings["subfolders"].flag()}).empty())
      result().fail(settings["counts_failure"].flag());
  }
};

/// `compare_files`: whether `first` and `second` have the same bytes.
class CompareFiles : public FileEntry {
public:
  using FileEntry::FileEntry;

  void run() override {
    const std::string first = pathOf(expanded("first")), second = pathOf(expanded("second"));
    InputFile one(first), other(second);
    std::string ours(size_t{1} << 16, 0), theirs = ours;
    do {
      ours.resize(one.read(ours.data(), ours.size()));
      theirs.resize(other.read(theirs.data(), theirs.size()));
    } while (ours == theirs && !ours.empty());
    result().succeeded = ours == theirs;
    noteFile(first);
    noteFile(second);
  }
};

/// `await_file`: looks for `file` every `interval` seconds, for `timeout` seconds unless that is 0. Other settings:
/// `succeeds_late`, and `settles` to wait until the file has stopped growing.
class AwaitFile : public FileEntry {
public:
  using FileEntry::FileEntry;

  void run() override {
    const std::string path = pathOf(expanded("file"));
    const int64_t timeout = milliseconds("timeout", 0), interval = milliseconds("interval", 60);
    for (int64_t waited = 0; !exists(path); waited += interval) {
      if (timeout > 0 && waited >= timeout) {
        log(site, LogLevel::Basic, cat("The file ", quote(path), " has not come in time"));
        result().succeeded = settings["succeeds_late"].flag();
        return;
      }
      if (!pauseFor(job(), timeout > 0 ? std::min(interval, timeout - waited) : interval))
        return result().fail(0);
    }
    for (int64_t size = -1; settings["settles"].flag() && size != sizeOf(path);) {
      size = sizeOf(path);
      if (!pauseFor(job(), interval))
        return result().fail(0);
    }
    if (!isFolder(path))
      noteFile(path);
  }

private:
  int64_t milliseconds(std::string_view key, int64_t standardSeconds) const {
    const int64_t seconds = toInteger(expanded(key)).value_or(0);
    return (seconds > 0 && seconds <= INT32_MAX ? seconds : standardSeconds) * millisecondsPerSecond;
  }
};

/// `measure_files`: whether the number of files, or with `unit` their size in units of so many bytes, meets `test`.
/// They are the result files that match `mask`, with `from_files`; or those in the three `fields` of each result row;
/// or else the items. A row or an item has a path, a mask, and Y for subfolders.
class MeasureFiles : public FileEntry {
public:
  using FileEntry::FileEntry;

  void run() override {
    if (settings["from_files"].flag()) {
      for (const auto &[path, file] : previous().files)
        if (exists(path) && isWanted(baseName(path), expanded("mask")))
          measure(path);
    } else if (settings["fields"].isMissing()) {
      forEachItem(3, [&](const Item &item) { measureAll(item); });
    } else {
      forEachRow(previous(), [&](const RowSlice &row) {
        Item item;
        for (const std::string &field : settings["fields"].texts())
          item.push_back(field.empty() ? "" : expand(row.text(expand(field)).value_or("")));
        attempt([&] { measureAll(item); });
      });
    }
    const auto read = [&](Text text) { return readQuantity(text) * static_cast<double>(settings["unit"].integer(1)); };
    result().succeeded = meetsThreshold(static_cast<double>(total_), settings["test"], site.variables(), read);
    result().errors = errors;
  }

private:
  std::string expand(Text text) const { return site.variables().expand(text); }
  void measure(const std::string &path) { total_ += settings["unit"].isMissing() ? 1 : sizeOf(path); }
  void measureAll(const Item &item) {
    const bool subfolders = equalsIgnoringAsciiCase(item[2], "Y");
    for (const std::string &path : findFiles({.name = pathOf(item[0]), .mask = item[1], .subfolders = subfolders}))
      measure(path);
  }

  int64_t total_ = 0;
};

} // namespace
KTRC_OPERATOR(files_exist, FilesExist)
KTRC_OPERATOR(folder_is_empty, FolderIsEmpty)
KTRC_OPERATOR(compare_files, CompareFiles)
KTRC_OPERATOR(await_file, AwaitFile)
KTRC_OPERATOR(measure_files, MeasureFiles)
} // namespace ktrc::rt
