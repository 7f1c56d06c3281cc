// Questions to the file system, and changes to it.
#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt {
class Variables;

/// The variables that a step sees. It has no settings.
struct StepVariables {
  StepVariables(const Settings &, const Site &site);

  const Variables &variables;
};

struct FileAction {
  FileAction(const Settings &settings, const Site &);

  bool moves, deletes, overwrites, createsFolder, simulates;
};
} // namespace ktrc::rt

namespace ktrc::rt::fn {

KTRC_FUNCTION Text expandFileName(Frame &frame, Text name, const StepVariables &step);

/// What rt::describeFile makes for a file's name, or null for an empty name.
KTRC_EFFECT Checked<std::optional<Binary>> describeNamedFile(Frame &frame, Text name);

/// "file" or "folder", or null if there is nothing at the path.
KTRC_EFFECT std::optional<Text> pathKind(Text path);
KTRC_EFFECT bool pathIsReadable(Text path);
KTRC_EFFECT bool pathIsWritable(Text path);
KTRC_EFFECT int64_t folderEntryCount(Text path);

/// Copies, moves or deletes, in row order. Whether it changed anything.
KTRC_EFFECT Checked<bool> processFile(Frame &frame, std::optional<Text> source, std::optional<Text> target,
                                      FileAction &action);

} // namespace ktrc::rt::fn
