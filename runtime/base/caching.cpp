#include "runtime/base/caching.h"

#include "runtime/base/files.h"

#include <algorithm>
#include <cstdio>
#include <dirent.h>
#include <fcntl.h>
#include <memory>
#include <sys/stat.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace ktrc::rt {

std::string cacheFolder() {
  const char *cache = std::getenv("XDG_CACHE_HOME"), *home = std::getenv("HOME");
  return cache && *cache ? cat(cache, "/ktrc") : cat(home ? home : "", "/.cache/ktrc");
}

void createCacheFolder() {
  createFolders(cacheFolder());
  chmod(cacheFolder().c_str(), 0700);
}

bool touch(const std::string &path) { return utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0; }

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  char text[33];
  std::snprintf(text, sizeof text, "%016lx%016lx", hash.high64, hash.low64);
  return text;
}

std::vector<std::string> folderEntries(const std::string &path) {
  std::vector<std::string> names;
  const std::unique_ptr<DIR, int (*)(DIR *)> listing(opendir(path.c_str()), closedir);
  while (const dirent *entry = listing ? readdir(listing.get()) : nullptr) {
    mode_t type = DTTOIF(entry->d_type);
    if (struct stat status; entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN)
      type = fstatat(dirfd(listing.get()), entry->d_name, &status, 0) == 0 ? status.st_mode : 0;
    if (entry->d_name[0] != '.' && (S_ISDIR(type) || S_ISREG(type)))
      names.push_back(cat(entry->d_name, S_ISDIR(type) ? "/" : ""));
  }
  std::ranges::sort(names);
  return names;
}

std::string readDependency(const std::string &path) {
  return path.ends_with('/') ? join(folderEntries(path), "\n") : readFile(path);
}

} // namespace ktrc::rt
