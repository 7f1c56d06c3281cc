// `zip_files`: each item is a file or folder, a mask, a mask of exclusion and the archive. Settings: `subfolders`,
// `level`, `creates_folder`, `stamp`; `depth`, how many parts of a single file's path to keep, with 0 for all;
// `if_exists`, which is "unique_name" (with `unique_stamp`), "append", "keep", "fail" or missing to overwrite; and
// those of DisposingEntry.
#include "runtime/base/files.h"
#include "runtime/io/transfer.h"
#include "runtime/io/zip_writer.h"
#include "runtime/job/disposing_entry.h"

namespace ktrc::rt {
namespace {

class ZipFiles : public DisposingEntry {
public:
  using DisposingEntry::DisposingEntry;

  void run() override {
    prepareDisposal();
    forEachItem(4, [&](const Item &item) {
      if (settings["from_rows"].flag() && (item[0].empty() || item[3].empty()))
        return site.warn("a row lacks the name of its source or of its archive");
      zip({.name = pathOf(item[0]),
           .mask = item[1],
           .excludeMask = item[2],
           .subfolders = settings["subfolders"].flag()},
          stamped(targetOf(item[3]), settings["stamp"]));
    });
    conclude();
  }

private:
  void zip(const FileRequest &source, std::string archive) {
    requireExisting(source.name);
    const std::string choice = exists(archive) ? settings["if_exists"].text() : "";
    if (choice == "fail")
      throw Error("the archive ", quote(archive), " exists already");
    if (choice == "keep")
      return noteFile(archive);
    std::vector<std::string> files = select(source);
    if (!isFolder(source.name) && isSameFile(source.name, archive))
      throw Error("cannot put ", quote(archive), " into itself");
    std::erase_if(files, [&](const std::string &file) { return isSameFile(file, archive); });
    if (choice == "unique_name")
      archive =
          uniquelyStamped(asciiLower(archive).ends_with(".zip") ? archive : archive + ".zip", settings["unique_stamp"]);
    requireFolder(parentFolder(archive), settings["creates_folder"].flag());

    ZipWriter writer(archive, static_cast<int>(settings["level"].integer()));
    if (choice == "append")
      writer.addAllOf(archive);
    std::vector<std::string> versions;
    for (const std::string &file : files) {
      versions.push_back(fileVersion(file));
      writer.addFile(nameInArchive(source.name, file), file);
    }
    writer.publish();
    noteFile(archive);
    if (!disposes())
      return;
    makeDurable(archive);
    for (size_t index = 0; index < files.size(); ++index)
      if (!isBeyondLink(source.name, files[index]))
        dispose(files[index], versions[index]);
  }

  /// As in PDI: with subfolders the masks must suit both the name and the whole path. Without them, only a folder that
  /// has no files at all is an Error.
  static std::vector<std::string> select(const FileRequest &source) {
    std::vector<std::string> files = findFiles(source);
    if (files.empty() && (source.subfolders || findFiles({source.name}).empty()))
      throw Error("there is no file to zip in ", quote(source.name));
    if (source.subfolders && isFolder(source.name))
      std::erase_if(files, [&](const std::string &file) { return !isWanted(file, source.mask, source.excludeMask); });
    return files;
  }

  std::string nameInArchive(const std::string &source, const std::string &file) const {
    if (file != source)
      return absolutePath("/" + file.substr(source.size())).substr(1);
    // Spoon saves the number with an example after it.
    const std::string text = expanded("depth");
    const int64_t depth = toInteger(text.substr(0, text.find_first_not_of("0123456789"))).value_or(1);
    size_t start = depth == 0 ? 0 : file.size();
    for (int64_t part = 0; part < depth && start > 0; ++part)
      start = file.rfind('/', start - 1);
    return file.substr(start + 1);
  }
};

} // namespace
KTRC_OPERATOR(zip_files, ZipFiles)
} // namespace ktrc::rt
