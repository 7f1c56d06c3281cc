#include "runtime/functions/zip_file.h"

#include "runtime/base/files.h"
#include "runtime/base/settings.h"
#include "runtime/functions/file_system.h"
#include "runtime/io/transfer.h"
#include "runtime/io/zip_writer.h"

namespace ktrc::rt {

Zipping::Zipping(const Settings &settings, const Site &)
    : updates(settings["updates"].flag()), keepsFolder(settings["keeps_folder"].flag()),
      createsFolder(settings["creates_folder"].flag()), moves(settings["then"].text() == "move"),
      deletes(settings["then"].text() == "delete") {}

static std::string pathIn(Text name, Text role) {
  if (name.empty())
    throw Error("the name of the ", role, " is empty");
  return absolutePath(localPath(name));
}

static std::string withoutBase(std::string path, Text base) {
  const std::string part = cat(base, "/");
  if (const size_t at = path.find(part); !base.empty() && at != path.npos)
    path.erase(at, part.size());
  return path;
}

static void pack(const std::string &source, const std::string &archive, const std::string &entry, Zipping &zipping) {
  if (isSameFile(source, archive))
    throw Error("it is the archive itself");
  if (zipping.updates ? zipping.soleEntries.contains({archive, entry}) : zipping.soleArchives.contains(archive))
    throw Error("that would replace, in ", quote(archive), ", a file that an earlier row has deleted");
  constexpr int bestCompression = 9;
  ZipWriter writer(archive, bestCompression);
  if (zipping.updates && fn::pathKind(archive))
    writer.addAllOf(archive, entry);
  writer.addFile(entry, source);
  writer.publish();
}

Checked<bool> fn::zipFile(Frame &frame, Text source, Text archive, Text base, Text folder, Zipping &zipping) try {
  const std::string path = pathIn(source, "file"), named = pathIn(archive, "archive");
  const std::string destination = zipping.moves ? pathIn(folder, "folder to move to") : "";
  if (zipping.createsFolder)
    createFolders(parentFolder(named));
  const std::string target = followLinks(named), version = fileVersion(path);
  const std::string entry = zipping.keepsFolder ? withoutBase(path, base) : std::string(baseName(path));
  pack(path, target, entry, zipping);
  if (zipping.moves) {
    createFolders(destination);
    const std::string moved = cat(destination, "/", baseName(path));
    if (isSameFile(moved, target))
      throw Error("moving it would replace the archive");
    moveFile(path, moved);
  } else if (zipping.deletes) {
    makeDurable(target);
    if (fileVersion(path) != version)
      throw Error("it has changed meanwhile, so it stays");
    deleteFile(path);
    zipping.soleArchives.insert(target);
    zipping.soleEntries.emplace(target, entry);
  }
  return true;
} catch (const Error &error) {
  return frame.fail("cannot zip ", quote(source), ": ", error.what());
}

} // namespace ktrc::rt
