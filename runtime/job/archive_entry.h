#pragma once

#include "runtime/base/files.h"
#include "runtime/io/transfer.h"
#include "runtime/job/file_entry.h"

namespace ktrc::rt {

/// The base of Zip file and Unzip file. The setting `afterwards` says what becomes of their sources: nothing, "delete",
/// or "move" to `move_folder`, with `creates_move_folder`.
class ArchiveEntry : public FileEntry {
public:
  using FileEntry::FileEntry;

protected:
  void prepareDisposal() {
    if (settings["afterwards"].text() != "move")
      return;
    moveFolder_ = targetOf(expanded("move_folder"));
    requireFolder(moveFolder_, settings["creates_move_folder"].flag());
  }
  bool disposes() const { return !settings["afterwards"].isMissing(); }
  void dispose(const std::string &path) const {
    moveFolder_.empty() ? deleteFile(path) : moveFile(path, cat(moveFolder_, "/", baseName(path)));
  }

private:
  std::string moveFolder_;
};

} // namespace ktrc::rt
