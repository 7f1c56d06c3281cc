#pragma once

#include "runtime/engine/site.h"

namespace ktrc::rt {

/// PDI's levels. A log at one of them holds the lines of that level and of those before it.
enum class LogLevel : uint8_t { Nothing, Error, Minimal, Basic, Detailed, Debug, Rowlevel };

/// Writes each line of the message to the run's log, under the name of the step or entry.
void log(const Site &site, LogLevel level, std::string_view message);

} // namespace ktrc::rt
