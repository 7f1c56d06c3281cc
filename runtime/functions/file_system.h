// Questions to the file system.
#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt::fn {

/// What rt::describeFile makes for a file's name, or null for an empty name.
KTRC_EFFECT Checked<std::optional<Binary>> describeNamedFile(Frame &frame, Text name);

/// "file" or "folder", or null if there is nothing at the path.
KTRC_EFFECT std::optional<Text> pathKind(Text path);
KTRC_EFFECT bool pathIsReadable(Text path);
KTRC_EFFECT bool pathIsWritable(Text path);
KTRC_EFFECT int64_t folderEntryCount(Text path);

} // namespace ktrc::rt::fn
