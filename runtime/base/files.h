// Whole small files, and paths as PDI writes them.
#pragma once

#include "runtime/base/error.h"

namespace ktrc::rt {

/// Nothing if the file does not exist; any other failure is an Error.
std::optional<std::string> readFileIfExists(const std::string &path);
std::string readFile(const std::string &path);
void writeAll(int descriptor, std::string_view bytes, std::string_view pathForErrors);
/// Writes beside the path and renames, so that a reader sees the old file or the new one.
void replaceFile(const std::string &path, std::string_view bytes);
void createFolders(const std::string &path);
/// A text that changes when the file does.
std::string fileVersion(const std::string &path);

/// The local path that a file name in a step stands for: a `file:` URL loses its scheme, a backslash is a slash.
/// A drive letter or another scheme is an Error.
std::string localPath(std::string_view name);
/// Absolute, without `.` and `..`. Symbolic links are not followed.
std::string absolutePath(std::string_view path);
std::string parentFolder(std::string_view path);
std::string baseName(std::string_view path);
/// The `file:` URL of an absolute path, the inverse of localPath.
std::string fileUrl(std::string_view path);

} // namespace ktrc::rt
