// `unzip_files`: each item is an archive, or a folder and a mask for the archives in it. Settings: `folder`,
// `creates_folder`, `own_folder`, `mask`, `exclusion`, `stamp`, `stamps_own_time`, `keeps_time`; `if_exists`, with
// PDI's words, and `unique_stamp`; and those of DisposingEntry.
#include "runtime/base/files.h"
#include "runtime/io/staged_file.h"
#include "runtime/io/transfer.h"
#include "runtime/io/unpack.h"
#include "runtime/job/disposing_entry.h"
#include "runtime/job/job.h"

#include <algorithm>
#include <fcntl.h>
#include <sys/stat.h>

namespace ktrc::rt {
namespace {

/// A member's path, from a slash. It is an Error if it could lead outside the archive's folder.
std::string memberPath(const ZipMember &member, const std::string &archive) {
  std::string name = member.name;
  std::ranges::replace(name, '\\', '/');
  if (std::ranges::contains(split(name, '/'), ".."))
    throw Error("the member ", quote(member.name), " of ", quote(archive), " would lie outside the target folder");
  return absolutePath("/" + name);
}

class UnzipFiles : public DisposingEntry {
public:
  using DisposingEntry::DisposingEntry;

  void run() override {
    if (settings["from_rows"].flag() && previous().rowCount() == 0)
      throw Error("there is no result row to name an archive");
    folder_ = targetOf(expanded("folder"));
    requireFolder(folder_, settings["creates_folder"].flag());
    realFolder_ = parentFolder(followLinks(folder_ + "/."));
    prepareDisposal();
    forEachItem(2, [&](const Item &item) {
      const std::string source = pathOf(item[0]);
      for (const std::string &archive : findFiles({source}))
        if (archive == source || isWanted(archive, item[1]))
          attempt([&] { unzip(archive); });
    });
    result().lines.written = done;
    conclude();
  }

private:
  void unzip(const std::string &archive) {
    const std::string version = fileVersion(archive);
    checkMembers(archive);
    const std::string name = baseName(archive);
    const std::string root =
        settings["own_folder"].flag() ? absolutePath(cat(folder_, "/", name.substr(0, extensionAt(name)))) : folder_;
    makeFolder(root);
    const int64_t errorsBefore = errors;
    const std::unique_ptr<ZipReader> reader = ZipReader::open(archive);
    while (const std::optional<ZipMember> member = reader->next())
      attempt([&] {
        if (const std::string path = memberPath(*member, archive); member->isFolder())
          makeFolder(absolutePath(root + path));
        else if (isSelected(archive, path))
          extract(*reader, *member, root + path, archive);
      });
    if (errors > errorsBefore || job().isStopped())
      return;
    if (disposes())
      dispose(archive, version);
    ++done;
  }

  /// As in PDI, the masks see the member's whole URL.
  bool isSelected(const std::string &archive, const std::string &path) const {
    return isWanted(cat("zip:", fileUrl(archive), "!", path), mask_, exclusion_);
  }

  /// Before anything is written. No member gives more bytes than it declares.
  void checkMembers(const std::string &archive) const {
    constexpr int64_t megabyte = 1 << 20, leastLimit = 1024, mostGrowth = 200, blockSize = 4096;
    const std::optional<std::string> given = site.variables().get("KTRC_UNZIP_LIMIT_MB");
    const int64_t limit =
        given ? toInteger(*given).value_or(-1) : std::max(leastLimit, sizeOf(archive) * mostGrowth / megabyte);
    if (limit < 0)
      throw Error("KTRC_UNZIP_LIMIT_MB must be a whole number, not ", quote(*given));
    double total = 0;
    const std::unique_ptr<ZipReader> reader = ZipReader::open(archive);
    while (const std::optional<ZipMember> member = reader->next())
      if (isSelected(archive, memberPath(*member, archive)))
        total += static_cast<double>(std::max<uint64_t>(member->size, blockSize));
    if (total / megabyte > static_cast<double>(limit))
      throw Error("the archive ", quote(archive), " unpacks to more than ", limit,
                  " MB; if that is meant, set KTRC_UNZIP_LIMIT_MB");
  }

  /// The path without symbolic links. Its folder must exist.
  std::string confined(const std::string &path) const {
    std::string real = followLinks(path);
    if (realFolder_ != "/" && !cat(real, "/").starts_with(cat(realFolder_, "/")))
      throw Error(quote(path), " leads outside the target folder");
    return real;
  }

  void makeFolder(const std::string &path) const {
    if (path == folder_)
      return;
    if (!exists(path))
      makeFolder(parentFolder(path));
    requireFolder(confined(path), true);
  }

  bool replaces(const ZipMember &member, const std::string &target) const {
    const std::string &choice = settings["if_exists"].text();
    if (choice == "fail")
      throw Error(quote(target), " exists already");
    const auto ours = static_cast<int64_t>(member.size), theirs = sizeOf(target);
    return choice == "overwrite" || (choice == "overwrite_diff_size" && ours != theirs) ||
           (choice.contains("equal") && ours == theirs) ||
           (choice.starts_with("overwrite_zip") && (choice.contains("small") ? ours < theirs : ours > theirs));
  }

  void extract(ZipReader &reader, const ZipMember &member, std::string target, const std::string &archive) const {
    const Date modified{member.modified * 1000};
    target =
        stamped(target, settings["stamp"], settings["stamps_own_time"].flag() ? std::optional(modified) : std::nullopt);
    if (exists(target) && settings["if_exists"].text() == "uniq")
      target = uniquelyStamped(target, settings["unique_stamp"]);
    else if (exists(target) && !replaces(member, target))
      return;
    if (isSameFile(target, archive))
      throw Error("the member ", quote(member.name), " would replace its own archive");
    makeFolder(parentFolder(target));
    const std::string real = confined(target);
    StagedFile file(real);
    reader.openMember();
    fill(file, reader);
    file.renameTo(real);
    if (const timespec times[] = {{member.modified}, {member.modified}}; settings["keeps_time"].flag())
      utimensat(AT_FDCWD, real.c_str(), times, 0);
    if (settings["afterwards"].text() == "delete")
      makeDurable(real);
    noteFile(target);
  }

  const std::string mask_ = expanded("mask"), exclusion_ = expanded("exclusion");
  std::string folder_, realFolder_;
};

} // namespace
KTRC_OPERATOR(unzip_files, UnzipFiles)
} // namespace ktrc::rt
