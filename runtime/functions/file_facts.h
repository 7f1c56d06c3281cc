// The parts of what rt::describeFile makes.
#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt {

/// The start of a file's description. Its absolute path follows.
struct FileFacts {
  int64_t size = 0, modified = 0;

  static FileFacts of(Binary file) {
    FileFacts facts;
    std::memcpy(&facts, file.bytes.data(), sizeof facts);
    return facts;
  }
};

namespace fn {

KTRC_FUNCTION inline Text describedPath(Binary file) {
  file.bytes.remove_prefix(sizeof(FileFacts));
  return file.bytes;
}
KTRC_FUNCTION inline int64_t describedSize(Binary file) { return FileFacts::of(file).size; }
KTRC_FUNCTION inline Date describedModified(Binary file) { return {FileFacts::of(file).modified}; }
KTRC_FUNCTION Text describedName(Binary file);
KTRC_FUNCTION Text describedFolder(Binary file);
/// Empty if there is none. A leading dot does not start one.
KTRC_FUNCTION Text describedExtension(Binary file);
KTRC_FUNCTION bool describedHidden(Binary file);

} // namespace fn
} // namespace ktrc::rt
