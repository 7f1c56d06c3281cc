// Steps, partitioners and job entries. The first two become scalar functions, which are inlined into the row loop like
// any other. An entry becomes an operator.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {
class Compilation;
}

namespace ktrc::frontend::plugins {

/// The built-in type that the element names, or else one that lowers the plugin of that id. It is a compile error if
/// there is neither.
const StepType &stepType(Compilation &compilation, Xml type, bool isEntry);

/// The partition, out of `count`, that the plugin named in a step's <partitioning> gives each of the rows.
ExprPtr pluginPartition(Step &sender, const Rows &rows, Xml partitioning, int64_t count);

} // namespace ktrc::frontend::plugins
