#include "tools/driver/cache.h"

#include "runtime/base/caching.h"
#include "runtime/base/files.h"
#include "runtime/base/kettle_home.h"
#include "runtime/base/path_map.h"
#include "tools/driver/installation.h"

#include <algorithm>
#include <cstdio>
#include <dirent.h>
#include <fcntl.h>
#include <memory>
#include <sys/stat.h>
#include <unistd.h>

extern "C" bool ktrc_has_avx2();

namespace ktrc::driver {

using rt::cat;
using rt::digest;
using rt::Settings;
using rt::touch;

static std::string environment(const char *name) { return std::getenv(name) ? std::getenv(name) : ""; }

Cache::Cache(const CommandLine &command)
    : Cache({{"file", command.file}, {"taps", command.tappedSteps()}}, command.options.inputs) {}

Cache::Cache(Settings subject, const rt::Inputs &inputs) : inputs_(inputs), folder_(rt::cacheFolder()) {
  const Settings key{{"subject", std::move(subject)},
                     {"folder", rt::absolutePath(".")},
                     {"paths", rt::pathRules()},
                     {"locale", cat(environment("LC_ALL"), " ", environment("LANG"))},
                     {"home", rt::homeFingerprint(inputs)},
                     {"installation", libraryFolder()},
                     {"avx2", ktrc_has_avx2()},
                     {"compiler", rt::fileVersion(compilerPath())},
                     {"runtime", rt::fileVersion(libraryFolder() + "/libktrc_runtime.a")}};
  stem_ = cat(folder_, "/", digest(key.print()));
}

std::string Cache::executablePath(const std::map<std::string, std::string> &files,
                                  const std::vector<std::string> &variables) const {
  Settings state;
  for (const auto &[path, bytes] : files)
    state.push(path).push(digest(bytes));
  for (const std::string &name : variables)
    for (const std::optional<std::string> &value : {inputs_.parameter(name), inputs_.property(name)})
      state.push(name).push(value ? Settings(*value) : Settings());
  return cat(stem_, "-", digest(state.print()));
}

std::optional<std::string> Cache::find() const {
  std::string executable;
  try {
    const Settings manifest = Settings::parse(rt::readFile(stem_ + ".manifest"));
    std::map<std::string, std::string> files;
    for (const std::string &path : manifest["files"].texts())
      files[path] = rt::readDependency(path);
    executable = executablePath(files, manifest["variables"].texts());
  } catch (const rt::Error &) {
    // Compiling will mend the cache, or name the file that is missing.
    return std::nullopt;
  }
  if (!touch(executable))
    return std::nullopt;
  touch(stem_ + ".manifest");
  if (touch(executable + ".warnings"))
    std::fputs(rt::readFileIfExists(executable + ".warnings").value_or("").c_str(), stderr);
  return executable;
}

std::string Cache::storeByContent(std::string_view ir, const Link &link) const {
  const std::string executable = cat(stem_, "-", digest(ir));
  if (!touch(executable)) {
    makeRoom();
    link(executable);
  }
  return executable;
}

std::string Cache::store(const std::map<std::string, std::string> &files, const std::vector<std::string> &variables,
                         const std::string &warnings, const Link &link) const {
  makeRoom();
  const std::string executable = executablePath(files, variables);
  if (!warnings.empty())
    rt::replaceFile(executable + ".warnings", warnings);
  link(executable);
  Settings paths;
  for (const auto &[path, bytes] : files)
    paths.push(path);
  rt::replaceFile(stem_ + ".manifest", Settings{{"files", paths}, {"variables", variables}}.print());
  return executable;
}

void Cache::makeRoom() const {
  rt::createCacheFolder();
  constexpr off_t capacity = off_t{512} << 20;
  std::vector<std::tuple<time_t, off_t, std::string>> entries;
  const std::unique_ptr<DIR, int (*)(DIR *)> listing(opendir(folder_.c_str()), closedir);
  if (!listing)
    throw rt::systemError("list", folder_);
  while (const dirent *entry = readdir(listing.get()))
    if (struct stat status; fstatat(dirfd(listing.get()), entry->d_name, &status, 0) == 0 && S_ISREG(status.st_mode))
      entries.emplace_back(status.st_mtime, status.st_blocks * 512, entry->d_name);
  std::ranges::sort(entries, std::greater());
  off_t kept = 0;
  for (const auto &[time, size, name] : entries)
    if ((kept += size) > capacity)
      unlinkat(dirfd(listing.get()), name.c_str(), 0);
}

} // namespace ktrc::driver
