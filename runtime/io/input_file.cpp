#include "runtime/io/input_file.h"

#include "runtime/base/files.h"
#include "runtime/io/archive_url.h"
#include "runtime/io/unpack.h"

#include <cerrno>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ktrc::rt {

size_t ByteStream::read(char *buffer, size_t size) {
  size_t done = 0;
  for (size_t count = 1; count && done < size; done += count)
    count = readSome(buffer + done, size - done);
  return done;
}

std::string ByteStream::readAll() {
  std::string bytes;
  size_t size = 0;
  while (size == bytes.size()) {
    bytes.resize(std::max<size_t>(4096, 2 * size));
    size += read(bytes.data() + size, bytes.size() - size);
  }
  bytes.resize(size);
  return bytes;
}

/// Null for a file that is read as it is.
static std::unique_ptr<ByteStream> unpack(std::string_view name, Compression compression) {
  switch (compression) {
  case Compression::GZip:
    return gunzip(std::make_unique<InputFile>(name));
  case Compression::Snappy:
    return unsnappy(std::make_unique<InputFile>(name));
  case Compression::Zip:
    return unzip(localPath(name), std::nullopt);
  case Compression::None:
    break;
  }
  const std::optional<ArchiveUrl> url = ArchiveUrl::parse(name);
  return url ? url->open() : nullptr;
}

InputFile::InputFile(std::string_view name, Compression compression)
    : name_(name), unpacked_(unpack(name, compression)) {
  if (unpacked_)
    return;
  name_ = localPath(name);
  descriptor_ = open(name_.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor_ < 0)
    throw errno == ENOENT ? Error("the file ", quote(name_), " does not exist") : systemError("open", name_);
  // The files of /proc have a size of 0 whatever they hold.
  if (struct stat status; fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0)
    size_ = status.st_size;
}

InputFile::~InputFile() {
  if (descriptor_ >= 0)
    close(descriptor_);
}

static Error shrunk(const std::string &name) {
  return Error("the file ", quote(name), " became shorter while it was read");
}

size_t InputFile::readSome(char *buffer, size_t size) {
  if (unpacked_)
    return unpacked_->readSome(buffer, size);
  for (;;) {
    const ssize_t count = ::read(descriptor_, buffer, size);
    if (struct stat status; count == 0 && isSeekable() && fstat(descriptor_, &status) == 0 && status.st_size < size_)
      throw shrunk(name_);
    if (count >= 0)
      return count;
    if (errno != EINTR)
      throw systemError("read", name_);
  }
}

size_t InputFile::readAt(int64_t offset, char *buffer, size_t size) const {
  size = std::min<int64_t>(static_cast<int64_t>(size), std::max<int64_t>(size_ - offset, 0));
  for (size_t done = 0; done < size;) {
    const ssize_t count = pread(descriptor_, buffer + done, size - done, offset + static_cast<int64_t>(done));
    if (count == 0)
      throw shrunk(name_);
    if (count < 0 && errno != EINTR)
      throw systemError("read", name_);
    done += std::max<ssize_t>(count, 0);
  }
  return size;
}

} // namespace ktrc::rt
