// The executables, and the guests of jobs, that `ktrc run` keeps.
//
// A manifest, found by the command, lists the files and variables that its last compilation depended on. An executable
// is named by a digest of what those held, so it is never stale, and no variable's value is stored in the manifest.
// Every file arrives by a rename, so runs can share the cache.
#pragma once

#include "tools/driver/command_line.h"

namespace ktrc::driver {

class Cache {
public:
  using Link = std::function<void(const std::string &path)>;

  /// `subject` says what is compiled. The inputs must outlive the cache.
  Cache(rt::Settings subject, const rt::Inputs &inputs);
  explicit Cache(const CommandLine &command);

  /// The path of the program, if there is one that is up to date. Its warnings are printed again.
  std::optional<std::string> find() const;
  /// Has `link` write the program, and gives its path. `files` holds the bytes that were compiled.
  std::string store(const std::map<std::string, std::string> &files, const std::vector<std::string> &variables,
                    const std::string &warnings, const Link &link) const;
  /// For a program that the frontend must make anew for each run. Its IR spares it the rest of the compiler.
  std::string storeByContent(std::string_view ir, const Link &link) const;

private:
  std::string executablePath(const std::map<std::string, std::string> &files,
                             const std::vector<std::string> &variables) const;
  void makeRoom() const;

  const rt::Inputs &inputs_;
  std::string folder_, stem_;
};

} // namespace ktrc::driver
