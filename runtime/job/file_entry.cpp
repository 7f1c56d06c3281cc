#include "runtime/job/file_entry.h"

#include "runtime/base/files.h"
#include "runtime/regex/regex.h"
#include "runtime/time/date_format.h"

#include <sys/stat.h>
#include <unistd.h>

namespace ktrc::rt {

std::string FileEntry::pathOf(std::string_view name) {
  if (trimmed(name).empty())
    throw Error("the name of a file or folder is empty");
  return absolutePath(localPath(name));
}

std::string FileEntry::targetOf(std::string_view name) const {
  site.variables().expandFully(name, "the name");
  return pathOf(name);
}

std::string FileEntry::stamped(const std::string &path, const Settings &stamp, std::optional<Date> time) const {
  if (stamp["format"].isMissing())
    return path;
  return std::string(path).insert(stamp["before_extension"].flag() ? extensionAt(path) : path.size(),
                                  DateFormat(stamp["format"], site).print(time.value_or(currentDate())));
}

std::string FileEntry::uniquelyStamped(const std::string &path, const Settings &stamp) const {
  for (Date time = currentDate();; ++time.milliseconds)
    if (std::string candidate = stamped(path, stamp, time); !exists(candidate))
      return candidate;
}

void FileEntry::noteFile(const std::string &path, std::string type) const {
  if (settings["adds_result"].flag())
    result().files[path] = {.type = std::move(type),
                            .parentOrigin = site.variables().get("Internal.Job.Name").value_or(""),
                            .origin = site.step(),
                            .time = currentDate()};
}

bool exists(const std::string &path) { return access(path.c_str(), F_OK) == 0; }

bool isFolder(const std::string &path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

int64_t sizeOf(const std::string &path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? status.st_size : 0;
}

void requireExisting(const std::string &path) {
  if (!exists(path))
    throw Error(quote(path), " does not exist");
}

void requireFolder(const std::string &path, bool creates) {
  if (creates)
    createFolders(path);
  if (!isFolder(path))
    throw exists(path) ? Error(quote(path), " is not a folder") : Error("the folder ", quote(path), " does not exist");
}

std::vector<std::string> findFiles(const FileRequest &request, FileKinds kinds) {
  requireExisting(request.name);
  if (!isFolder(request.name))
    return {request.name};
  if (access(request.name.c_str(), R_OK) != 0)
    throw systemError("list the folder", request.name);
  FileList list;
  list.add(request, kinds);
  return list.paths();
}

bool isBeyondLink(const std::string &folder, const std::string &path) {
  for (std::string step = parentFolder(path); step.size() > folder.size(); step = parentFolder(step))
    if (struct stat status{}; lstat(step.c_str(), &status) == 0 && S_ISLNK(status.st_mode))
      return true;
  return false;
}

bool isWanted(std::string_view text, const std::string &mask, const std::string &exclusion) {
  return (mask.empty() || Regex::cached(mask).matches(text)) &&
         (exclusion.empty() || !Regex::cached(exclusion).matches(text));
}

size_t extensionAt(std::string_view path) {
  const size_t last = path.find_last_of("./");
  return last != path.npos && path[last] == '.' ? last : path.size();
}

} // namespace ktrc::rt
