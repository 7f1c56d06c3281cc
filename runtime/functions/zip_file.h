#pragma once

#include "runtime/value/function.h"

#include <set>

namespace ktrc::rt {

/// Settings: `updates`, to keep an archive's other entries; `keeps_folder`; `creates_folder`; and `then`, which is
/// "move", "delete" or empty.
struct Zipping {
  Zipping(const Settings &settings, const Site &);

  bool updates, keepsFolder, createsFolder, moves, deletes;
  /// The archives and entries that hold the only copy of a file which this step has deleted.
  std::set<std::string> soleArchives;
  std::set<std::pair<std::string, std::string>> soleEntries;
};

namespace fn {
/// Puts a file into an archive, in row order. `base` is left out of the entry's name, and `folder` is where it moves.
KTRC_EFFECT Checked<bool> zipFile(Frame &frame, Text source, Text archive, Text base, Text folder, Zipping &zipping);
} // namespace fn

} // namespace ktrc::rt
