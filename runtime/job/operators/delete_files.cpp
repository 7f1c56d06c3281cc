// The entries that delete files and folders. None reaches through a symbolic link to a subfolder.
#include "runtime/engine/log.h"
#include "runtime/io/transfer.h"
#include "runtime/job/file_entry.h"

#include <filesystem>

namespace ktrc::rt {
namespace {

/// `delete_file`: deletes the file or empty folder at `path`. With `must_exist`, it fails if there is none.
class DeleteFile : public FileEntry {
public:
  using FileEntry::FileEntry;

  void run() override {
    if (const std::string path = pathOf(expanded("path")); exists(path)) {
      deleteFile(path);
    } else if (settings["must_exist"].flag()) {
      log(site, LogLevel::Error, cat(quote(path), " does not exist"));
      result().fail(0);
    }
  }
};

/// `delete_files`: each item is a file, or a folder and a mask. Setting: `subfolders`.
class DeleteFiles : public FileEntry {
public:
  using FileEntry::FileEntry;

  void run() override {
    forEachItem(2, [&](const Item &item) {
      if (trimmed(item[0]).empty() || !exists(pathOf(item[0])))
        return;
      const FileRequest request{.name = pathOf(item[0]), .mask = item[1], .subfolders = settings["subfolders"].flag()};
      for (const std::string &path : findFiles(request))
        if (!isBeyondLink(request.name, path))
          attempt([&] { deleteFile(path); });
    });
    conclude();
  }
};

/// `delete_folders`: each item is a folder, which goes with all that it holds.
class DeleteFolders : public FileEntry {
public:
  using FileEntry::FileEntry;

  void run() override {
    forEachItem(1, [&](const Item &item) {
      if (item[0].empty())
        return site.warn("the name of a folder is empty");
      const std::string path = pathOf(item[0]);
      // An empty variable before a slash would name it.
      if (path == "/")
        throw Error("the root folder is never deleted");
      if (exists(path))
        requireFolder(path, false);
      if (std::error_code code; std::filesystem::remove_all(path, code), code)
        throw Error("cannot delete the folder ", quote(path), ": ", code.message());
      ++done;
    });
    result().lines.deleted = done;
    conclude();
  }
};

} // namespace
KTRC_OPERATOR(delete_file, DeleteFile)
KTRC_OPERATOR(delete_files, DeleteFiles)
KTRC_OPERATOR(delete_folders, DeleteFolders)
} // namespace ktrc::rt
