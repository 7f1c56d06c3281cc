#include "runtime/io/transfer.h"

#include "runtime/base/files.h"
#include "runtime/io/staged_file.h"

#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ktrc::rt {

bool isSameFile(const std::string &one, const std::string &other) {
  struct stat first{}, second{};
  return stat(one.c_str(), &first) == 0 && stat(other.c_str(), &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

void fill(const StagedFile &file, ByteStream &bytes) {
  char buffer[1 << 16];
  for (uint64_t offset = 0; const size_t size = bytes.read(buffer, sizeof buffer); offset += size)
    file.writeAt(offset, {buffer, size});
}

void makeDurable(const std::string &path) {
  for (const std::string &part : {path, parentFolder(followLinks(path))})
    // A folder for dropping files may not be readable, and some file systems cannot flush one.
    if (const OwnedDescriptor file(open(part.c_str(), O_RDONLY | O_CLOEXEC));
        file && fsync(file.get()) != 0 && errno != EINVAL)
      throw systemError("write", path);
}

void copyFile(const std::string &source, const std::string &target) {
  InputFile input(source);
  const std::string path = followLinks(target);
  if (struct stat status{}; stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode))
    throw Error("cannot replace ", quote(target), ", which is not a plain file");
  StagedFile output(path);
  fill(output, input);
  output.renameTo(path);
}

static void requireDistinct(const std::string &source, const std::string &target) {
  if (isSameFile(source, target))
    throw Error("cannot move ", quote(source), " to ", quote(target), ", which is the same file");
}

void copyThenDelete(const std::string &source, const std::string &target) {
  requireDistinct(source, target);
  copyFile(source, target);
  makeDurable(target);
  deleteFile(source);
}

void moveFile(const std::string &source, const std::string &target) {
  if (source != target)
    requireDistinct(source, target);
  if (rename(source.c_str(), target.c_str()) == 0)
    return;
  struct stat status{};
  if (errno != EXDEV || stat(source.c_str(), &status) != 0)
    throw systemError("move", source);
  copyThenDelete(source, target);
  // The target's file system may have neither.
  const timespec times[] = {status.st_atim, status.st_mtim};
  chmod(target.c_str(), status.st_mode & 0777);
  utimensat(AT_FDCWD, target.c_str(), times, 0);
}

void deleteFile(const std::string &path) {
  if (std::remove(path.c_str()) != 0)
    throw systemError("delete", path);
}

} // namespace ktrc::rt
