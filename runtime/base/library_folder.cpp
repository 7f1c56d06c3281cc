#include "runtime/base/library_folder.h"

#include "runtime/base/files.h"

#include <climits>
#include <unistd.h>

namespace ktrc::rt {

std::string libraryFolder() {
  char self[PATH_MAX];
  const ssize_t length = readlink("/proc/self/exe", self, sizeof self);
  if (length < 0)
    throw systemError("read", "/proc/self/exe");
  const std::string folder = parentFolder({self, static_cast<size_t>(length)});
  return folder.ends_with("/bin") ? parentFolder(folder) + "/lib/ktrc" : folder;
}

} // namespace ktrc::rt
