// The entries that make a file or a folder.
#include "runtime/base/files.h"
#include "runtime/engine/log.h"
#include "runtime/io/charset.h"
#include "runtime/io/output_file.h"
#include "runtime/job/file_entry.h"

#include <cerrno>
#include <fcntl.h>
#include <sys/stat.h>

namespace ktrc::rt {
namespace {

/// `create_path`: makes an empty file, or with `is_folder` a folder, at `path`. With `must_be_new`, it fails if
/// something is there.
class CreatePath : public FileEntry {
public:
  using FileEntry::FileEntry;

  void run() override {
    const std::string path = targetOf(expanded("path"));
    const bool makesFolder = settings["is_folder"].flag();
    createFolders(parentFolder(path));
    // Jobs use a new file as a lock, so testing for it and making it are one step.
    const bool isNew = makesFolder
                           ? mkdir(path.c_str(), 0777) == 0
                           : !!OwnedDescriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!isNew && errno != EEXIST)
      throw systemError("create", path);
    noteFile(path);
    if (!isNew && settings["must_be_new"].flag()) {
      log(site, LogLevel::Error, cat(quote(path), " exists already"));
      result().fail(0);
    }
  }
};

/// `write_to_file`: writes the setting `content`, in the `encoding`.
class WriteToFile : public FileWriter {
public:
  explicit WriteToFile(const OperatorSetup &setup) : FileWriter(setup), settings_(setup.settings) {}

private:
  void finishFiles() override {
    const Charset charset(settings_["encoding"].text());
    const std::string bytes = charset.encode(site().variables().expand(settings_["content"].text()));
    OutputFile &file = open(fileName().path());
    file.write(bytes.empty() ? "" : charset.mark());
    file.endHeader();
    file.write(bytes);
  }

  const Settings &settings_;
};

} // namespace
KTRC_OPERATOR(create_path, CreatePath)
KTRC_OPERATOR(write_to_file, WriteToFile)
} // namespace ktrc::rt
