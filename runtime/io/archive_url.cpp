#include "runtime/io/archive_url.h"

#include "runtime/base/files.h"
#include "runtime/base/path_map.h"
#include "runtime/io/unpack.h"

namespace ktrc::rt {

std::optional<ArchiveUrl> ArchiveUrl::parse(std::string_view name) {
  const size_t colon = name.substr(0, 4).find(':'), bang = name.rfind('!');
  ArchiveUrl url;
  url.scheme_ = colon == name.npos ? "" : asciiLower(name.substr(0, colon));
  if (url.scheme_ != "gz" && url.scheme_ != "zip" && url.scheme_ != "jar")
    return std::nullopt;
  url.archive_ = absolutePath(localPath(name.substr(0, bang).substr(colon + 1)));
  if (bang != name.npos)
    url.entry_ = absolutePath(plainPath(cat("file:/", name.substr(bang + 1)))).substr(1);
  return url;
}

std::string ArchiveUrl::textOf(std::string_view entry) const {
  return cat(scheme_, ":", fileUrl(archive_), "!", fileUrl(cat("/", entry)).substr(fileUrl("").size()));
}

std::vector<std::string> ArchiveUrl::files(bool subfolders) const {
  if (const std::string name = baseName(archive_); scheme_ == "gz")
    return {entry_.empty() ? textOf(name.substr(0, name.rfind(".gz"))) : text()};
  const std::string folder = entry_.empty() ? "" : entry_ + "/";
  std::vector<std::string> urls;
  for (const std::string &entry : zipEntries(archive_))
    if (entry == entry_ || (entry.starts_with(folder) && (subfolders || entry.find('/', folder.size()) == entry.npos)))
      urls.push_back(textOf(entry));
  return urls;
}

std::unique_ptr<ByteStream> ArchiveUrl::open() const {
  if (scheme_ == "gz")
    return gunzip(std::make_unique<InputFile>(archive_));
  if (entry_.empty())
    throw Error("the URL ", quote(text()), " names no entry: write zip:ARCHIVE!/ENTRY");
  return unzip(archive_, entry_);
}

} // namespace ktrc::rt
