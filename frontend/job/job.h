// A .kjb file, to a module whose parts are its entries.
#pragma once

#include "frontend/compilation.h"

namespace ktrc::frontend {

/// An entry that needs what only the running job can tell, such as a table's columns, is marked `deferred`.
void lowerJob(Compilation &compilation, const Transformation &job);
/// Makes the compilation's module that one entry.
void lowerEntry(Compilation &compilation, const Transformation &job, size_t entry);

} // namespace ktrc::frontend
