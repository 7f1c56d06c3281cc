// Follows a job, or a transformation with executors, as far as is possible without running it, to find the files that
// it runs and the variables and result rows that each will be given.
#pragma once

#include "frontend/compilation.h"

namespace ktrc::frontend {

/// Embeds or checks them, as the compilation says.
void gatherCallees(Compilation &compilation);

bool runsFiles(const ir::Module &module);
/// The columns of the result rows that a transformation sets, if it sets any.
std::optional<rt::Settings> resultColumnsOf(const ir::Module &module);

/// Whether it says that something must come from outside the file.
bool isMissingInput(const ir::Diagnostic &diagnostic, const Compilation &compilation);

} // namespace ktrc::frontend
