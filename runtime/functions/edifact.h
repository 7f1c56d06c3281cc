#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt::fn {

/// An element for each segment, named by its tag, that holds `index` and `element` elements; the latter hold `value`s.
KTRC_FUNCTION Status edifactToXml(Frame &frame, TextBuilder &out, Text interchange);

} // namespace ktrc::rt::fn
