// Text that is made from a pattern in a field.
#pragma once

#include "runtime/functions/file_system.h"

namespace ktrc::rt {

namespace fn {

KTRC_FUNCTION Status substituteVariables(Frame &frame, TextBuilder &out, Text text, const StepVariables &variables);
/// As in PDI, a negative count gives one copy.
KTRC_FUNCTION Status repeatText(Frame &frame, TextBuilder &out, Text text, int64_t count);

} // namespace fn
} // namespace ktrc::rt
