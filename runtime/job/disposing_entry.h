#pragma once

#include "runtime/base/files.h"
#include "runtime/io/transfer.h"
#include "runtime/job/file_entry.h"

namespace ktrc::rt {

/// The base of an entry that packs, unpacks or sends files. The setting `afterwards` says what then becomes of them:
/// nothing, "delete", or "move" to `move_folder`, with `creates_move_folder`.
class DisposingEntry : public FileEntry {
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
  /// `version` is the fileVersion from before the file was read.
  void dispose(const std::string &path, const std::string &version) const {
    if (fileVersion(path) != version)
      throw Error(quote(path), " has changed since it was read, so it stays");
    moveFolder_.empty() ? deleteFile(path) : moveFile(path, cat(moveFolder_, "/", baseName(path)));
  }

private:
  std::string moveFolder_;
};

} // namespace ktrc::rt
