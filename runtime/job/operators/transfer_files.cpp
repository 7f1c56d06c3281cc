// Copy files and Move files. Each item is a source, a destination and a mask. Both have the settings `subfolders`,
// `empty_folders`, `to_file` if the destination is a file's name, and `creates_folder`.
#include "runtime/base/files.h"
#include "runtime/io/transfer.h"
#include "runtime/job/file_entry.h"

#include <unistd.h>

namespace ktrc::rt {
namespace {

class TransferEntry : public FileEntry {
public:
  using FileEntry::FileEntry;

protected:
  struct Transfer {
    std::string source, target;
    /// The item's source, which is this file or a folder around it.
    const std::string &root;
  };

  virtual void transferFile(const Transfer &file) = 0;
  /// Comes after the folder's files, and only if empty folders are wanted.
  virtual void transferFolder(const Transfer &folder) = 0;

  void transferAll() {
    forEachItem(3, [&](const Item &item) {
      if (item[0].empty() || item[1].empty())
        return;
      const std::string source = pathOf(item[0]), target = targetOf(item[1]);
      const bool toFile = settings["to_file"].flag();
      requireExisting(source);
      if (toFile && isFolder(source))
        throw Error("the source ", quote(source), " is a folder, but the destination is a file");
      requireFolder(toFile ? parentFolder(target) : target, settings["creates_folder"].flag());
      if (isFolder(source))
        transferContents(source, target, item[2]);
      else
        transferFile({source, isFolder(target) ? cat(target, "/", baseName(source)) : target, source});
    });
  }

private:
  void transferContents(const std::string &source, const std::string &target, const std::string &mask) {
    const FileRequest request{.name = source, .mask = mask, .subfolders = settings["subfolders"].flag()};
    const bool takesFolders = request.subfolders && mask.empty() && settings["empty_folders"].flag();
    const bool flattens = settings["flattens"].flag();
    const auto transferOf = [&](const std::string &path) {
      return Transfer{path, absolutePath(cat(target, "/", flattens ? baseName(path) : path.substr(source.size()))),
                      source};
    };
    // A destination inside the source is no part of it.
    const auto isDestination = [&](const std::string &path) {
      return target.size() > source.size() && cat(path, "/").starts_with(cat(target, "/"));
    };
    const std::vector<std::string> folders =
        takesFolders ? findFiles(request, FileKinds::Folders) : std::vector<std::string>();
    for (const std::string &path : findFiles(request))
      if (!isDestination(path))
        attempt([&] { transferFile(transferOf(path)); });
    for (auto path = folders.rbegin(); path != folders.rend(); ++path)
      if (!isDestination(*path))
        attempt([&] { transferFolder(transferOf(*path)); });
  }
};

/// `copy_files`. More settings: `overwrites` and `deletes_source`.
class CopyFiles : public TransferEntry {
public:
  using TransferEntry::TransferEntry;

  void run() override {
    transferAll();
    conclude();
  }

private:
  void transferFile(const Transfer &file) override {
    if (exists(file.target) && !settings["overwrites"].flag())
      return;
    createFolders(parentFolder(file.target));
    if (settings["deletes_source"].flag() && !isBeyondLink(file.root, file.source))
      copyThenDelete(file.source, file.target);
    else
      copyFile(file.source, file.target);
    noteFile(file.target);
  }

  void transferFolder(const Transfer &folder) override { requireFolder(folder.target, true); }
};

/// `move_files`. More settings: `flattens`, `simulates`, `stamp`, and `if_exists`, with PDI's words for what to do if
/// the target is there. For "unique_name" there is `unique_stamp`. For "move_file" there is `aside`, with its own
/// `folder`, `creates_folder`, `stamp`, `if_exists` and `unique_stamp`.
class MoveFiles : public TransferEntry {
public:
  using TransferEntry::TransferEntry;

  void run() override {
    if (const Settings &aside = settings["aside"]; !aside.isMissing()) {
      aside_ = targetOf(site.variables().expand(aside["folder"].text()));
      requireFolder(aside_, aside["creates_folder"].flag());
    }
    transferAll();
    result().lines.written = done;
    conclude();
  }

private:
  void transferFile(const Transfer &file) override {
    if (!isBeyondLink(file.root, file.source))
      move(file, file.target, settings);
  }

  void move(const Transfer &file, std::string target, const Settings &rules) {
    target = stamped(target, rules["stamp"]);
    const std::string choice = exists(target) ? rules["if_exists"].text() : "overwrite_file";
    if (choice == "move_file")
      return move(file, cat(aside_, "/", baseName(target)), rules["aside"]);
    if (choice == "overwrite_file" || choice == "unique_name") {
      target = choice == "unique_name" ? uniquelyStamped(target, rules["unique_stamp"]) : target;
      if (!simulates_) {
        createFolders(parentFolder(target));
        moveFile(file.source, target);
      }
      noteFile(target);
    } else if (choice == "delete_file") {
      if (isSameFile(file.source, target))
        throw Error("the source and the destination are the same file, ", quote(target));
      if (!simulates_)
        deleteFile(file.source);
    } else if (choice == "fail" || file.source == file.root) {
      throw Error("cannot move ", quote(file.source), ", as ", quote(target), " exists");
    } else {
      return;
    }
    ++done;
  }

  void transferFolder(const Transfer &folder) override {
    if (simulates_ || isBeyondLink(folder.root, cat(folder.source, "/.")) || isSameFile(folder.source, folder.target))
      return;
    requireFolder(folder.target, true);
    // It stays if a file was left in it.
    done += rmdir(folder.source.c_str()) == 0;
  }

  const bool simulates_ = settings["simulates"].flag();
  std::string aside_;
};

} // namespace
KTRC_OPERATOR(copy_files, CopyFiles)
KTRC_OPERATOR(move_files, MoveFiles)
} // namespace ktrc::rt
