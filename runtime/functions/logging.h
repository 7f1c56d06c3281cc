#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt {

/// Settings: `level`, by its name.
struct LoggedLevel {
  LoggedLevel(const Settings &settings, const Site &site);
  bool isShown;
};

namespace fn {

KTRC_FUNCTION inline bool logShows(const LoggedLevel &level) { return level.isShown; }

} // namespace fn
} // namespace ktrc::rt
