#pragma once

#include "runtime/io/file_list.h"
#include "runtime/job/item_entry.h"

namespace ktrc::rt {

/// The base of an entry that deals in files. Its setting `adds_result` says whether `noteFile` does anything.
class FileEntry : public ItemEntry {
public:
  using ItemEntry::ItemEntry;

protected:
  /// The absolute path for a name whose variables are expanded. An empty one is an Error, not the working folder.
  static std::string pathOf(std::string_view name);
  /// The same for something to be made, in whose name an undefined variable is an Error too.
  std::string targetOf(std::string_view name) const;
  /// The path with the time in its name, if the setting {format, before_extension} has a format.
  std::string stamped(const std::string &path, const Settings &stamp, std::optional<Date> time = {}) const;
  /// As `stamped`, at the first time that gives the name of no file.
  std::string uniquelyStamped(const std::string &path, const Settings &stamp) const;
  /// Adds the file to the result files.
  void noteFile(const std::string &path, std::string type = "GENERAL") const;
};

bool exists(const std::string &path);
bool isFolder(const std::string &path);
/// 0 if there is no file.
int64_t sizeOf(const std::string &path);
void requireExisting(const std::string &path);
/// An Error unless there is a folder at the path, or one may be created.
void requireFolder(const std::string &path, bool creates);
/// What the request finds, in order. A path that does not exist is an Error.
std::vector<std::string> findFiles(const FileRequest &request, FileKinds kinds = FileKinds::Files);
/// Whether the way from a folder to a path inside it passes through a symbolic link. Nothing is deleted there.
bool isBeyondLink(const std::string &folder, const std::string &path);
/// Whether the text matches the regular expression `mask` and not `exclusion`. Either may be empty.
bool isWanted(std::string_view text, const std::string &mask, const std::string &exclusion = "");
/// Where the dot of a path's extension is, or else its end.
size_t extensionAt(std::string_view path);

} // namespace ktrc::rt
