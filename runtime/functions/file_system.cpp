#include "runtime/functions/file_system.h"

#include "runtime/base/files.h"
#include "runtime/engine/site.h"
#include "runtime/io/archive_url.h"
#include "runtime/io/file_list.h"
#include "runtime/io/transfer.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

ktrc::rt::StepVariables::StepVariables(const Settings &, const Site &site) : variables(site.variables()) {}

ktrc::rt::FileAction::FileAction(const Settings &settings, const Site &)
    : moves(settings["moves"].flag()), deletes(settings["deletes"].flag()), overwrites(settings["overwrites"].flag()),
      createsFolder(settings["creates_folder"].flag()), simulates(settings["simulates"].flag()) {}

namespace ktrc::rt::fn {

Text expandFileName(Frame &frame, Text name, const StepVariables &step) {
  return frame.text.copy(step.variables.expand(name));
}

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

static bool act(const FileAction &action, Text sourceName, Text targetName) {
  if (sourceName.empty() || (targetName.empty() && !action.deletes))
    throw Error("the ", sourceName.empty() ? "source" : "target", " file name is empty");
  const std::string source = absolutePath(localPath(sourceName));
  if (const auto kind = pathKind(source); kind != "file")
    throw Error(quote(source), kind ? " is not a file" : " does not exist");
  if (!action.deletes) {
    const std::string target = absolutePath(localPath(targetName));
    const auto kind = pathKind(target);
    if (kind == "folder")
      throw Error(quote(target), " is not a file");
    if (const std::string folder = parentFolder(target); !pathKind(folder)) {
      if (!action.createsFolder)
        throw Error("the folder ", quote(folder), " does not exist");
      createFolders(folder);
    }
    if (action.simulates || (kind && !action.overwrites))
      return false;
    (action.moves ? moveFile : copyFile)(source, target);
    return true;
  }
  if (!action.simulates)
    deleteFile(source);
  return !action.simulates;
}

Checked<bool> processFile(Frame &frame, std::optional<Text> source, std::optional<Text> target, FileAction &action) {
  try {
    return act(action, source.value_or(""), target.value_or(""));
  } catch (const Error &error) {
    return frame.fail(error.what());
  }
}

} // namespace ktrc::rt::fn
