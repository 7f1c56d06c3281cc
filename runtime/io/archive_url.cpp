#include "runtime/io/archive_url.h"

#include "runtime/base/files.h"
#include "runtime/base/path_map.h"
#include "runtime/io/unpack.h"

#include <sys/stat.h>

namespace ktrc::rt {
namespace {

/// Many readers hold a whole file in memory, so a small archive must not stand for a huge one.
class BoundedStream final : public ByteStream {
public:
  BoundedStream(std::unique_ptr<ByteStream> unpacked, const std::string &archive)
      : unpacked_(std::move(unpacked)), archive_(archive) {
    struct stat status{};
    stat(archive.c_str(), &status);
    left_ = S_ISREG(status.st_mode) ? std::max(freeMebibytes << 20, mostGrowth * status.st_size) : INT64_MAX;
  }

  size_t readSome(char *buffer, size_t size) override {
    const size_t count = unpacked_->readSome(buffer, size);
    if ((left_ -= static_cast<int64_t>(count)) < 0)
      throw Error("the archive ", quote(archive_), " unpacks to more than ", freeMebibytes, " MiB and ", mostGrowth,
                  " times its size");
    return count;
  }

private:
  static constexpr int64_t freeMebibytes = 100, mostGrowth = 200;

  std::unique_ptr<ByteStream> unpacked_;
  std::string archive_;
  int64_t left_;
};

} // namespace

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
    return std::make_unique<BoundedStream>(gunzip(std::make_unique<InputFile>(archive_)), archive_);
  if (entry_.empty())
    throw Error("the URL ", quote(text()), " names no entry: write zip:ARCHIVE!/ENTRY");
  return std::make_unique<BoundedStream>(unzip(archive_, entry_), archive_);
}

} // namespace ktrc::rt
