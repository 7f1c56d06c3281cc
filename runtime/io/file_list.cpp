#include "runtime/io/file_list.h"

#include "runtime/base/files.h"
#include "runtime/engine/site.h"
#include "runtime/functions/file_facts.h"
#include "runtime/io/archive_url.h"
#include "runtime/simd/utf8.h"
#include "runtime/text/unicode.h"

#include <algorithm>
#include <dirent.h>
#include <fcntl.h>
#include <memory>
#include <sys/stat.h>
#include <unistd.h>

namespace ktrc::rt {

extern "C" [[gnu::weak]] void ktrc_match_file_masks(NameTest &test, const FileRequest &request);

namespace {

class FolderSearch {
public:
  FolderSearch(const FileRequest &request, FileKinds kinds, std::vector<std::string> &found)
      : subfolders_(request.subfolders), kinds_(kinds), found_(found) {
    if (!request.mask.empty() || !request.excludeMask.empty())
      ktrc_match_file_masks(isWanted_, request);
  }

  void search(const std::string &path) {
    const std::unique_ptr<DIR, int (*)(DIR *)> folder(opendir(path.c_str()), closedir);
    struct stat status;
    if (!folder || fstat(dirfd(folder.get()), &status) != 0)
      throw systemError("list the folder", path);
    // A symbolic link may lead back to a folder that is being searched.
    if (std::ranges::contains(ancestors_, std::pair(status.st_dev, status.st_ino)))
      return;
    ancestors_.emplace_back(status.st_dev, status.st_ino);
    while (const dirent *entry = readdir(folder.get())) {
      const std::string_view name = entry->d_name;
      bool isFolder = entry->d_type == DT_DIR;
      if (entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN) {
        if (fstatat(dirfd(folder.get()), entry->d_name, &status, 0) != 0)
          continue;
        isFolder = S_ISDIR(status.st_mode);
      }
      if (name != "." && name != "..")
        visit(cat(path == "/" ? "" : path, "/", name), name, isFolder);
    }
    ancestors_.pop_back();
  }

  void search(const ArchiveUrl &url) {
    for (const std::string &file : url.files(subfolders_))
      if (file == url.text())
        found_.push_back(file);
      else
        visit(file, baseName(file), false);
  }

private:
  void visit(const std::string &path, std::string_view name, bool isFolder) {
    // Masks and rows need valid text, but a name that is not matters only if it may be wanted.
    std::string masked(name);
    if (!simd::isValidUtf8(name))
      std::ranges::replace_if(masked, [](char byte) { return !isAsciiByte(byte); }, '?');
    if (kinds_ != (isFolder ? FileKinds::Files : FileKinds::Folders) && (!isWanted_ || isWanted_(masked))) {
      if (!simd::isValidUtf8(path))
        throw Error("the path of the file ", quote(masked), " is not valid UTF-8");
      found_.push_back(path);
    }
    if (isFolder && subfolders_)
      search(path);
  }

  NameTest isWanted_;
  bool subfolders_;
  FileKinds kinds_;
  std::vector<std::string> &found_;
  std::vector<std::pair<dev_t, ino_t>> ancestors_;
};

} // namespace

FileList::FileList(const Settings &requests, const Site &site, FileKinds kinds) {
  for (const Settings &request : requests.items()) {
    const auto expanded = [&](std::string_view key) { return site.variables().expand(request[key].text()); };
    addListed({expanded("name"), expanded("mask"), expanded("exclude"), request["required"].flag(),
               request["subfolders"].flag()},
              kinds);
  }
}

void FileList::addListed(const FileRequest &request, FileKinds kinds) {
  if (request.name.empty())
    return;
  const std::optional<ArchiveUrl> url = ArchiveUrl::parse(request.name);
  const std::string path = url ? url->archive() : absolutePath(localPath(request.name));
  names_.push_back(request.mask.empty() ? quote(path) : cat(quote(request.mask), " in ", quote(path)));
  std::string problem;
  if (struct stat status; stat(path.c_str(), &status) != 0) {
    problem = cat("the required file ", quote(path), " does not exist");
  } else if (access(path.c_str(), R_OK) != 0) {
    problem = cat("the required file ", quote(path), " cannot be read");
  } else if (url || S_ISDIR(status.st_mode)) {
    const size_t before = paths_.size();
    FolderSearch folder(request, kinds, paths_);
    url ? folder.search(*url) : folder.search(path);
    if (paths_.size() == before)
      problem = cat("a file is required, but there is no match for ", names_.back());
    if (!url || paths_.size() != before + 1 || paths_.back() != url->text())
      std::ranges::sort(paths_, [](Text a, Text b) { return compareUtf16(a, b) < 0; });
  } else {
    paths_.push_back(path);
  }
  if (request.required && !problem.empty())
    problems_.push_back(std::move(problem));
}

void FileList::checkRequired() const {
  if (!problems_.empty())
    throw Error(join(problems_, "; "));
}

void FileList::checkNotEmpty() const {
  if (paths_.empty())
    throw Error("there is no file to read", names_.empty() ? "" : ": looked for ", join(names_, ", "));
}

std::string describeFile(const std::string &absolutePath) {
  FileFacts facts;
  if (struct stat status; stat(absolutePath.c_str(), &status) == 0)
    facts = {status.st_size, status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1'000'000};
  return std::string(reinterpret_cast<const char *>(&facts), sizeof facts) + absolutePath;
}

} // namespace ktrc::rt
