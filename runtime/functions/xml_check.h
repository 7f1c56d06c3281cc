#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt::fn {

/// Whether the bytes are a well-formed XML document. As in PDI, one with a DOCTYPE does not count.
KTRC_FUNCTION bool isWellFormedXml(Binary bytes);

} // namespace ktrc::rt::fn
