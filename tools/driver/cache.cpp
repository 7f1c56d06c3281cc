#include "tools/driver/cache.h"

#include "runtime/base/files.h"
#include "tools/driver/installation.h"

#include <algorithm>
#include <cstdio>
#include <dirent.h>
#include <fcntl.h>
#include <memory>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace ktrc::driver {

using rt::cat;
using rt::Settings;

static std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  char text[33];
  std::snprintf(text, sizeof text, "%016lx%016lx", hash.high64, hash.low64);
  return text;
}

static std::string environment(const char *name) { return std::getenv(name) ? std::getenv(name) : ""; }

static Settings versionOf(const std::string &path) {
  struct stat status{};
  stat(path.c_str(), &status);
  return cat(status.st_size, " ", status.st_mtim.tv_sec, " ", status.st_mtim.tv_nsec);
}

Cache::Cache(const CommandLine &command) : command_(command) {
  const std::string home = environment("XDG_CACHE_HOME");
  folder_ = (home.empty() ? environment("HOME") + "/.cache" : home) + "/ktrc";
  const Settings key{{"file", command.file},
                     {"folder", rt::absolutePath(".")},
                     {"taps", command.tappedSteps()},
                     {"locale", cat(environment("LC_ALL"), " ", environment("LANG"))},
                     {"compiler", versionOf(compilerPath())},
                     {"runtime", versionOf(libraryFolder() + "/libktrc_runtime.a")}};
  stem_ = cat(folder_, "/", digest(key.print()));
}

std::string Cache::executablePath(const std::map<std::string, std::string> &files,
                                  const std::vector<std::string> &variables) const {
  Settings state;
  for (const auto &[path, bytes] : files)
    state.push(path).push(digest(bytes));
  const rt::Inputs &inputs = command_.options.inputs;
  for (const std::string &name : variables)
    for (const std::optional<std::string> &value : {inputs.parameter(name), inputs.property(name)})
      state.push(name).push(value ? Settings(*value) : Settings());
  return cat(stem_, "-", digest(state.print()));
}

void Cache::runIfCached() const {
  std::string executable;
  try {
    const Settings manifest = Settings::parse(rt::readFile(stem_ + ".manifest"));
    std::map<std::string, std::string> files;
    for (const std::string &path : manifest["files"].texts())
      files[path] = rt::readFile(path);
    executable = executablePath(files, manifest["variables"].texts());
  } catch (const rt::Error &) {
    // Compiling will mend the cache, or name the file that is missing.
    return;
  }
  // The time of last use decides what is evicted.
  if (utimensat(AT_FDCWD, executable.c_str(), nullptr, 0) != 0)
    return;
  utimensat(AT_FDCWD, (stem_ + ".manifest").c_str(), nullptr, 0);
  utimensat(AT_FDCWD, (executable + ".warnings").c_str(), nullptr, 0);
  std::fputs(rt::readFileIfExists(executable + ".warnings").value_or("").c_str(), stderr);
  become(executable, command_.runArguments);
}

void Cache::storeAndRun(const std::map<std::string, std::string> &files, const std::vector<std::string> &variables,
                        const std::string &warnings, bool isReusable,
                        const std::function<void(const std::string &)> &link) const {
  rt::createFolders(folder_);
  chmod(folder_.c_str(), 0700);
  evictOldest();
  if (!isReusable) {
    // Another run of the same file may meet other columns at the same time.
    const std::string executable = cat(stem_, "-once-", getpid());
    link(executable);
    const int descriptor = open(executable.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
      throw rt::systemError("open", executable);
    unlink(executable.c_str());
    become(cat("/proc/self/fd/", descriptor), command_.runArguments);
  }
  const std::string executable = executablePath(files, variables);
  if (!warnings.empty())
    rt::replaceFile(executable + ".warnings", warnings);
  link(executable);
  Settings paths;
  for (const auto &[path, bytes] : files)
    paths.push(path);
  rt::replaceFile(stem_ + ".manifest", Settings{{"files", paths}, {"variables", variables}}.print());
  become(executable, command_.runArguments);
}

void Cache::evictOldest() const {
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
