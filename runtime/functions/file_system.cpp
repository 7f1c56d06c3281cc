#include "runtime/functions/file_system.h"

#include "runtime/base/files.h"
#include "runtime/io/archive_url.h"
#include "runtime/io/file_list.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ktrc::rt::fn {

Checked<std::optional<Binary>> describeNamedFile(Frame &frame, Text name) {
  if (name.empty())
    return std::nullopt;
  try {
    const auto url = ArchiveUrl::parse(name);
    return Binary{frame.text.copy(describeFile(url ? url->text() : absolutePath(localPath(name))))};
  } catch (const Error &error) {
    return frame.fail(error.what());
  }
}

std::optional<Text> pathKind(Text path) {
  if (struct stat status; stat(std::string(path).c_str(), &status) == 0)
    return S_ISDIR(status.st_mode) ? "folder" : "file";
  try {
    if (const auto url = ArchiveUrl::parse(path))
      if (const auto files = url->files(true); !files.empty())
        return files[0] == url->text() ? "file" : "folder";
  } catch (const Error &) {
    // An archive that cannot be opened holds nothing.
    return std::nullopt;
  }
  return std::nullopt;
}

bool pathIsReadable(Text path) { return access(std::string(path).c_str(), R_OK) == 0; }
bool pathIsWritable(Text path) { return access(std::string(path).c_str(), W_OK) == 0; }

int64_t folderEntryCount(Text path) {
  int64_t count = 0;
  if (DIR *folder = opendir(std::string(path).c_str())) {
    while (const dirent *entry = readdir(folder))
      count += Text(entry->d_name) != "." && Text(entry->d_name) != "..";
    closedir(folder);
  }
  return count;
}

} // namespace ktrc::rt::fn
