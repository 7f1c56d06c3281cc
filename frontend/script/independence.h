// Whether an interpreted script can run on all threads.
#pragma once

#include "frontend/script/syntax.h"

#include <optional>

namespace ktrc::frontend::script {

/// The global variables that the script declares or sets, if no row can affect another; otherwise nothing. The `fields`
/// are set anew for each row, and the `results` are read after it.
std::optional<Names> variablesOfOneRow(std::string_view start, std::string_view script, const Names &fields,
                                       const Names &results);

} // namespace ktrc::frontend::script
