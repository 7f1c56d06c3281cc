#include "runtime/io/staged_file.h"

#include "runtime/base/files.h"

#include <cerrno>
#include <climits>
#include <cstdlib>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <tuple>
#include <unistd.h>

namespace ktrc::rt {

OwnedDescriptor::~OwnedDescriptor() {
  if (number_ >= 0)
    ::close(number_);
}

void OwnedDescriptor::close(std::string_view pathForErrors) {
  if (::close(std::exchange(number_, -1)) != 0 && errno != EINTR)
    throw systemError("write", pathForErrors);
}

/// The N of /proc/PID/fd/N, where /dev/stdout and the like lead.
static std::optional<int64_t> ownDescriptor(const std::string &path) {
  if (!path.starts_with("/proc/") || parentFolder(path) != cat("/proc/", getpid(), "/fd"))
    return std::nullopt;
  return toInteger(baseName(path));
}

std::string followLinks(const std::string &path) {
  constexpr int mostLinks = 40;
  std::string current = path;
  for (int links = 0; links < mostLinks; ++links) {
    char buffer[PATH_MAX];
    if (!realpath(parentFolder(current).c_str(), buffer))
      throw errno == ENOENT ? Error("cannot write ", quote(path), ": its folder does not exist")
                            : systemError("write", path);
    const std::string folder = cat(buffer, buffer[1] ? "/" : "");
    current = folder + baseName(current);
    const ssize_t size = ownDescriptor(current) ? -1 : readlink(current.c_str(), buffer, sizeof buffer);
    if (size <= 0)
      return current;
    current = cat(buffer[0] == '/' ? "" : folder, std::string_view(buffer, size));
  }
  errno = ELOOP;
  throw systemError("write", path);
}

OwnedDescriptor openInPlace(const std::string &path) {
  const std::string target = followLinks(path);
  const std::optional<int64_t> own = ownDescriptor(target);
  if (struct stat status{}; !own && (stat(target.c_str(), &status) != 0 || S_ISREG(status.st_mode)))
    return OwnedDescriptor();
  // A copy of our own descriptor shares its position, so `> file` and `>> file` both work.
  OwnedDescriptor file(own ? fcntl(static_cast<int>(*own), F_DUPFD_CLOEXEC, 0)
                           : open(target.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC));
  if (!file)
    throw systemError("write", path);
  return file;
}

static void writeAllAt(int file, uint64_t offset, std::string_view bytes, const std::string &path) {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(file, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0 && errno != EINTR)
      throw systemError("write", path);
    offset += std::max<ssize_t>(count, 0);
    bytes.remove_prefix(std::max<ssize_t>(count, 0));
  }
}

template <class Write>
static void copyRange(int from, uint64_t begin, uint64_t end, const std::string &path, Write write) {
  std::string buffer(std::min<uint64_t>(end - begin, 1 << 18), 0);
  while (begin < end) {
    const ssize_t count = pread(from, buffer.data(), std::min(buffer.size(), end - begin), static_cast<off_t>(begin));
    if (count <= 0)
      throw systemError("read back", path);
    write(std::string_view(buffer.data(), count));
    begin += count;
  }
}

template <class Create>
void StagedFile::takeName(Create create) {
  constexpr size_t longestStem = 100;
  std::string name;
  do {
    uint32_t random = 0;
    if (getrandom(&random, sizeof random, 0) < 0)
      throw systemError("write", target_);
    name = cat(parentFolder(target_), "/.", baseName(target_).substr(0, longestStem), ".", random, ".tmp");
    if (create(name.c_str())) {
      name_ = std::move(name);
      return;
    }
  } while (errno == EEXIST);
  throw systemError("write", target_);
}

StagedFile::StagedFile(std::string target) : target_(std::move(target)) {
  struct stat previous{};
  const bool exists = stat(target_.c_str(), &previous) == 0;
  if (exists ? access(target_.c_str(), W_OK) != 0 : errno != ENOENT)
    throw systemError("write", target_);
  // New contents are never more widely readable than the old.
  const mode_t mode = exists ? (previous.st_mode & 0666) | 0600 : 0666;
  if (access("/proc/self/fd", F_OK) == 0)
    file_ = OwnedDescriptor(open(parentFolder(target_).c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode));
  if (!file_)
    takeName([&](const char *name) {
      file_ = OwnedDescriptor(open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode));
      return isOpen();
    });
}

StagedFile::~StagedFile() {
  if (!name_.empty())
    unlink(name_.c_str());
}

void StagedFile::park() {
  if (!file_)
    return;
  if (name_.empty())
    takeName([&](const char *name) {
      return linkat(AT_FDCWD, cat("/proc/self/fd/", file_.get()).c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    });
  file_.close(target_);
}

void StagedFile::reopen() {
  if (!file_)
    file_ = OwnedDescriptor(open(name_.c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC));
  if (!file_)
    throw systemError("write", target_);
}

void StagedFile::writeAt(uint64_t offset, std::string_view bytes) const {
  writeAllAt(file_.get(), offset, bytes, target_);
}

void StagedFile::truncate(uint64_t size) {
  reopen();
  if (ftruncate(file_.get(), static_cast<off_t>(size)) != 0)
    throw systemError("write", target_);
}

void StagedFile::copyTailOfTarget(uint64_t count, uint64_t offset) {
  reopen();
  const OwnedDescriptor target(open(target_.c_str(), O_RDONLY | O_CLOEXEC));
  const off_t size = target ? lseek(target.get(), 0, SEEK_END) : -1;
  if (size < 0)
    throw systemError("read back", target_);
  copyRange(target.get(), size - std::min<uint64_t>(count, size), size, target_, [&](std::string_view bytes) {
    writeAt(offset, bytes);
    offset += bytes.size();
  });
}

void StagedFile::renameTo(const std::string &path, bool isProgram) {
  park();
  if (struct stat previous{}; stat(target_.c_str(), &previous) == 0) {
    // Only root may give a file away, and others only to their own groups.
    if (lchown(name_.c_str(), previous.st_uid, previous.st_gid) != 0)
      std::ignore = lchown(name_.c_str(), -1, previous.st_gid);
    chmod(name_.c_str(), previous.st_mode & 0777);
  }
  if (struct stat own{}; isProgram && stat(name_.c_str(), &own) == 0)
    chmod(name_.c_str(), (own.st_mode & 0777) | (own.st_mode & 0444) >> 2);
  if (rename(name_.c_str(), path.c_str()) != 0)
    throw systemError("replace", path);
  name_.clear();
}

void StagedFile::appendToTarget(uint64_t from, uint64_t end) {
  reopen();
  const bool existed = access(target_.c_str(), F_OK) == 0;
  OwnedDescriptor target(open(target_.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666));
  if (!target || (flock(target.get(), LOCK_EX) != 0 && errno != ENOLCK && errno != ENOSYS))
    throw systemError("append to", target_);
  const off_t before = lseek(target.get(), 0, SEEK_END);
  try {
    copyRange(file_.get(), before == 0 ? 0 : from, end, target_,
              [&](std::string_view bytes) { writeAll(target.get(), bytes, target_); });
  } catch (const Error &) {
    std::ignore = !existed && before == 0 ? unlink(target_.c_str()) : ftruncate(target.get(), before);
    throw;
  }
  target.close(target_);
}

} // namespace ktrc::rt
