// Copying, moving and deleting whole files. After a failure the source and the previous target are intact.
#pragma once

#include "runtime/io/input_file.h"

namespace ktrc::rt {

class StagedFile;

/// Whether both exist and are one file, by whatever links.
bool isSameFile(const std::string &one, const std::string &other);
/// Writes the rest of the stream from the start of the file.
void fill(const StagedFile &file, ByteStream &bytes);
/// Waits until a new file and its name are on disk. Call it before deleting what the file was made from.
void makeDurable(const std::string &path);

void copyFile(const std::string &source, const std::string &target);
/// The source goes only when the copy is on disk.
void copyThenDelete(const std::string &source, const std::string &target);
/// Keeps the mode and the time of the last change, from one file system to another too.
void moveFile(const std::string &source, const std::string &target);
/// A file, a link or an empty folder.
void deleteFile(const std::string &path);

} // namespace ktrc::rt
