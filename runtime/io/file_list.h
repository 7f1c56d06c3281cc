// The files that an input step names: paths, and folders searched with regular expressions.
#pragma once

#include "runtime/base/settings.h"

#include <functional>

namespace ktrc::rt {

class Site;

enum class FileKinds : uint8_t { Files, Folders, Both };

/// One line of a step's list, with its variables expanded. The masks apply only if the name is a folder's.
struct FileRequest {
  std::string name, mask, excludeMask;
  bool required = false, subfolders = false;
};

using NameTest = std::function<bool(const std::string &name)>;

class FileList {
public:
  FileList() = default;
  /// From a list of {name, mask, exclude, required, subfolders}, as frontend::readFileList makes.
  FileList(const Settings &requests, const Site &site, FileKinds kinds = FileKinds::Files);

  /// As in PDI, searching a folder sorts the whole list so far, while a named file just goes at its end.
  void add(const FileRequest &request, FileKinds kinds = FileKinds::Files);
  /// As `add`, but without making the program link regular expressions: the frontend has, if there is a mask.
  void addListed(const FileRequest &request, FileKinds kinds = FileKinds::Files);

  /// Absolute paths, or URLs for files inside archives.
  const std::vector<std::string> &paths() const { return paths_; }
  /// What is wrong with each required line that gave nothing.
  const std::vector<std::string> &problems() const { return problems_; }

  /// An Error if a required line gave nothing.
  void checkRequired() const;
  /// An Error if there is no file.
  void checkNotEmpty() const;

private:
  std::vector<std::string> paths_, problems_;
  /// The names that were asked for, for the message when none gives a file.
  std::vector<std::string> names_;
};

/// All that rows may be told about a file, as one Binary. An operator makes it once for each file and puts it in every
/// row; frontend::appendFileFields takes from it the fields that the step asks for.
std::string describeFile(const std::string &absolutePath);

} // namespace ktrc::rt
