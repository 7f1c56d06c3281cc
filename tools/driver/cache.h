// The executables that `ktrc run` keeps.
//
// A manifest, found by the command, lists the files and variables that its last compilation depended on. An executable
// is named by a digest of what those held, so it is never stale, and no variable's value is stored in the manifest.
// Every file arrives by a rename, so runs can share the cache.
#pragma once

#include "tools/driver/command_line.h"

namespace ktrc::driver {

class Cache {
public:
  explicit Cache(const CommandLine &command);

  /// Becomes the cached executable, if there is one that is up to date.
  void runIfCached() const;
  /// Has `link` write the executable, and becomes it. `files` holds the bytes that were compiled. Unless it
  /// `isReusable`, the next run compiles again.
  [[noreturn]] void storeAndRun(const std::map<std::string, std::string> &files,
                                const std::vector<std::string> &variables, const std::string &warnings, bool isReusable,
                                const std::function<void(const std::string &path)> &link) const;

private:
  std::string executablePath(const std::map<std::string, std::string> &files,
                             const std::vector<std::string> &variables) const;
  void evictOldest() const;

  const CommandLine &command_;
  std::string folder_, stem_;
};

} // namespace ktrc::driver
