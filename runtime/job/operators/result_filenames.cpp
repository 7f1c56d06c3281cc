// The entries that change the list of result files, or act on the files in it.
#include "runtime/base/files.h"
#include "runtime/io/transfer.h"
#include "runtime/job/file_entry.h"

namespace ktrc::rt {
namespace {

/// `add_result_files`: each item is a file, or a folder and a mask. Settings: `subfolders`, and `clears` the list
/// first.
class AddResultFiles : public FileEntry {
public:
  using FileEntry::FileEntry;

  void run() override {
    if (settings["clears"].flag())
      result().files.clear();
    forEachItem(2, [&](const Item &item) {
      for (const std::string &path :
           findFiles({.name = pathOf(item[0]), .mask = item[1], .subfolders = settings["subfolders"].flag()}))
        noteFile(path);
    });
    conclude();
  }
};

/// `forget_result_files`: all of them, or with `selects` those that exist and match `mask` but not `exclusion`.
class ForgetResultFiles : public FileEntry {
public:
  using FileEntry::FileEntry;

  void run() override {
    const std::string mask = expanded("mask"), exclusion = expanded("exclusion");
    std::erase_if(result().files, [&](const auto &file) {
      return !settings["selects"].flag() || (exists(file.first) && isWanted(baseName(file.first), mask, exclusion));
    });
  }
};

/// `process_result_files`: the `action` is "copy", "move" or "delete". Settings: `mask`, `exclusion`, `folder`,
/// `creates_folder`, `stamp`, `overwrites` and `forgets_source`.
class ProcessResultFiles : public FileEntry {
public:
  using FileEntry::FileEntry;

  void run() override {
    if (action_ != "delete") {
      folder_ = targetOf(expanded("folder"));
      requireFolder(folder_, settings["creates_folder"].flag());
    }
    for (const auto &[path, file] : previous().files)
      attempt([&] { process(path); });
    result().lines.written = done;
    conclude();
  }

private:
  void process(const std::string &path) {
    requireExisting(path);
    if (!isWanted(baseName(path), expanded("mask"), expanded("exclusion")))
      return;
    if (action_ == "delete") {
      deleteFile(path);
      result().files.erase(path);
    } else {
      const std::string target = stamped(cat(folder_, "/", baseName(path)), settings["stamp"]);
      if (exists(target) && !settings["overwrites"].flag())
        return;
      (action_ == "copy" ? copyFile : moveFile)(path, target);
      if (settings["forgets_source"].flag())
        result().files.erase(path);
      noteFile(target);
    }
    ++done;
  }

  const std::string &action_ = settings["action"].text();
  std::string folder_;
};

} // namespace
KTRC_OPERATOR(add_result_files, AddResultFiles)
KTRC_OPERATOR(forget_result_files, ForgetResultFiles)
KTRC_OPERATOR(process_result_files, ProcessResultFiles)
} // namespace ktrc::rt
