// What is in the file that a String names. A folder gives null, and so does a missing file unless it is `required`.
#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt::fn {

KTRC_EFFECT Checked<std::optional<Binary>> fileContent(Frame &frame, Text name, bool required);

/// These hold on to nothing of the file, so they need only as much memory as the largest.
KTRC_EFFECT Checked<std::optional<int64_t>> fileCrc32(Frame &frame, Text name, bool required);
KTRC_EFFECT Checked<std::optional<int64_t>> fileAdler32(Frame &frame, Text name, bool required);
KTRC_EFFECT Checked<std::optional<Binary>> fileMd5(Frame &frame, Text name, bool required);
KTRC_EFFECT Checked<std::optional<Binary>> fileSha1(Frame &frame, Text name, bool required);
KTRC_EFFECT Checked<std::optional<bool>> fileIsWellFormedXml(Frame &frame, Text name, bool required);

/// A guess from the first bytes: the encoding of a byte order mark, US-ASCII, UTF-8 or else the fallback.
KTRC_EFFECT Checked<std::optional<Text>> fileEncoding(Frame &frame, Text name, bool required, Text fallback);

} // namespace ktrc::rt::fn
