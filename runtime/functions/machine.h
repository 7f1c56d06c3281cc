// Facts about the machine and the process.
#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt::fn {

/// These two send nothing over the network.
KTRC_EFFECT void hostName(TextBuilder &out);
/// The first IPv4 address that is not a loopback one, or else 127.0.0.1.
KTRC_EFFECT void hostAddress(TextBuilder &out);

KTRC_EFFECT int64_t processId();
KTRC_EFFECT int64_t processorCount();
/// In milliseconds.
KTRC_EFFECT int64_t processorTime();

/// All in bytes.
KTRC_EFFECT int64_t totalMemory();
KTRC_EFFECT int64_t freeMemory();
KTRC_EFFECT int64_t totalSwap();
KTRC_EFFECT int64_t freeSwap();
KTRC_EFFECT int64_t mappedMemory();
KTRC_EFFECT int64_t heapSize();
KTRC_EFFECT int64_t freeHeap();

} // namespace ktrc::rt::fn
