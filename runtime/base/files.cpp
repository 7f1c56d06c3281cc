#include "runtime/base/files.h"

#include "runtime/base/path_map.h"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ktrc::rt {

namespace {
struct Descriptor {
  int number;
  ~Descriptor() {
    if (number >= 0)
      close(number);
  }
};
} // namespace

std::optional<std::string> readFileIfExists(const std::string &path) {
  const Descriptor file{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  if (file.number < 0 && (errno == ENOENT || errno == ENOTDIR))
    return std::nullopt;
  if (file.number < 0)
    throw systemError("open", path);
  std::string bytes;
  char buffer[1 << 14];
  while (const ssize_t count = read(file.number, buffer, sizeof buffer)) {
    if (count < 0)
      throw systemError("read", path);
    bytes.append(buffer, count);
  }
  return bytes;
}

std::string readFile(const std::string &path) {
  if (auto bytes = readFileIfExists(path))
    return std::move(*bytes);
  throw Error("the file ", quote(path), " does not exist");
}

void writeAll(int descriptor, std::string_view bytes, std::string_view pathForErrors) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR)
      throw systemError("write", pathForErrors);
    bytes.remove_prefix(std::max<ssize_t>(count, 0));
  }
}

void replaceFile(const std::string &path, std::string_view bytes) {
  const std::string temporary = cat(path, ".", gettid(), ".tmp");
  const Descriptor file{open(temporary.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)};
  if (file.number < 0)
    throw systemError("write", path);
  try {
    writeAll(file.number, bytes, path);
    if (rename(temporary.c_str(), path.c_str()) != 0)
      throw systemError("replace", path);
  } catch (const Error &) {
    unlink(temporary.c_str());
    throw;
  }
}

std::string fileVersion(const std::string &path) {
  struct stat status{};
  stat(path.c_str(), &status);
  return cat(status.st_size, " ", status.st_mtim.tv_sec, " ", status.st_mtim.tv_nsec);
}

void createFolders(const std::string &path) {
  if (access(path.c_str(), F_OK) == 0)
    return;
  if (const std::string parent = parentFolder(path); parent != path)
    createFolders(parent);
  if (mkdir(path.c_str(), 0777) != 0 && errno != EEXIST)
    throw systemError("create the folder", path);
}

std::string localPath(std::string_view name) {
  std::string path = plainPath(name);
  if (path.contains('\0'))
    throw Error("the path ", quote(name), " holds a NUL character");
  if (const size_t scheme = path.find("://"); scheme != path.npos && scheme > 1 && path.find('/') > scheme)
    throw Error("the file scheme of ", quote(path.substr(0, scheme + 3)), " is not supported");
  for (std::string_view scheme : {"zip:", "gz:", "jar:", "tar:", "tgz:", "tbz2:", "bz2:"})
    if (path.starts_with(scheme))
      throw Error("the file scheme of ", quote(scheme), " is not supported here");
  return mappedPath(std::move(path), name);
}

std::string absolutePath(std::string_view path) {
  std::string whole(path);
  if (char folder[PATH_MAX]; !path.starts_with('/')) {
    if (!getcwd(folder, sizeof folder))
      throw systemError("find the working folder for", path);
    whole = cat(folder, "/", path);
  }
  std::string result;
  for (std::string_view part : split(whole, '/')) {
    if (part == "..")
      result.erase(std::min(result.rfind('/'), result.size()));
    else if (!part.empty() && part != ".")
      result.append("/").append(part);
  }
  return result.empty() ? "/" : result;
}

std::string parentFolder(std::string_view path) {
  const size_t slash = path.rfind('/');
  return slash == path.npos ? "." : std::string(path.substr(0, std::max<size_t>(slash, 1)));
}

std::string baseName(std::string_view path) { return std::string(path.substr(path.rfind('/') + 1)); }

std::string fileUrl(std::string_view path) {
  std::string url = "file://";
  for (char c : path)
    url += c == '%' ? "%25" : std::string(1, c);
  return url;
}

} // namespace ktrc::rt
