// What the caches of executables and of plugins share.
#pragma once

#include "runtime/base/error.h"

namespace ktrc::rt {

/// It may not exist yet.
std::string cacheFolder();
/// Creates it, for its owner alone.
void createCacheFolder();
/// Marks a file as just used, which puts off its eviction. False if it is gone.
bool touch(const std::string &path);

std::string digest(std::string_view bytes);

/// The names in a folder, sorted, without the hidden ones. A folder's ends in a slash. None if it cannot be read.
std::vector<std::string> folderEntries(const std::string &path);
/// What a compilation depends on at a path: a file's bytes or, if the path ends in a slash, the folder's entries.
std::string readDependency(const std::string &path);

} // namespace ktrc::rt
