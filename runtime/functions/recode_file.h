#pragma once

#include "runtime/io/charset.h"
#include "runtime/value/function.h"

namespace ktrc::rt {

/// Settings: `from` and `to`, which are encodings, and `creates_folder`.
struct Recoding {
  Recoding(const Settings &settings, const Site &);

  Charset from, to;
  bool createsFolder;
};

namespace fn {
/// Copies a file into another encoding, in row order. The target, which may be the source, changes only on success.
KTRC_EFFECT Checked<bool> recodeFile(Frame &frame, Text source, Text target, Recoding &recoding);
} // namespace fn

} // namespace ktrc::rt
