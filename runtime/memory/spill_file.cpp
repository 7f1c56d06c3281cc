#include "runtime/memory/spill_file.h"

#include "runtime/base/files.h"

#include <cerrno>
#include <fcntl.h>
#include <unistd.h>

namespace ktrc::rt {

SpillFile::~SpillFile() {
  if (descriptor_ >= 0)
    close(descriptor_);
}

void SpillFile::fail(std::string_view action) const { throw systemError(cat(action, " a temporary file in"), folder_); }

void SpillFile::create() {
  folder_ = localPath(site_.variables().get("java.io.tmpdir").value_or("/tmp"));
  descriptor_ = open(folder_.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  if (descriptor_ >= 0 || (errno != EOPNOTSUPP && errno != EISDIR))
    return;
  // This file system has no nameless files.
  std::string path = folder_ + "/ktrc-XXXXXX";
  descriptor_ = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor_ >= 0)
    unlink(path.c_str());
}

/// Repeats a pread or pwrite until the whole extent is done. False, with errno set, if it fails.
template <class Transfer, class Byte>
static bool transferAll(Transfer transfer, int descriptor, Byte *bytes, SpillFile::Extent extent) {
  for (size_t done = 0; done < extent.size;) {
    errno = EIO;
    const ssize_t count =
        transfer(descriptor, bytes + done, extent.size - done, static_cast<off_t>(extent.offset + done));
    if (count > 0)
      done += count;
    else if (errno != EINTR)
      return false;
  }
  return true;
}

SpillFile::Extent SpillFile::append(std::string_view bytes) {
  if (const std::lock_guard lock(creating_); descriptor_ < 0) {
    create();
    if (descriptor_ < 0)
      fail("create");
  }
  const Extent extent{size_.fetch_add(bytes.size()), bytes.size()};
  if (!transferAll(pwrite, descriptor_, bytes.data(), extent))
    fail("write");
  return extent;
}

void SpillFile::read(Extent extent, char *out) const {
  if (!transferAll(pread, descriptor_, out, extent))
    fail("read");
}

} // namespace ktrc::rt
