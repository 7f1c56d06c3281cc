// Checksums and message digests, and the ways in which PDI writes them.
#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt::fn {

KTRC_FUNCTION int64_t digestCrc32(Binary data);
KTRC_FUNCTION int64_t digestAdler32(Binary data);
KTRC_FUNCTION Binary digestMd5(Frame &frame, Binary data);
KTRC_FUNCTION Binary digestSha1(Frame &frame, Binary data);
KTRC_FUNCTION Binary digestSha256(Frame &frame, Binary data);

/// In lower case.
KTRC_FUNCTION void bytesInHex(TextBuilder &out, Binary data);
/// As in "212-29-140".
KTRC_FUNCTION void bytesInDecimal(TextBuilder &out, Binary data);
/// The bytes read as UTF-8, with U+FFFD wherever Java puts one.
KTRC_FUNCTION void decodeReplacingFaults(TextBuilder &out, Binary data);

} // namespace ktrc::rt::fn
