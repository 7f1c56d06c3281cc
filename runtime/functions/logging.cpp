#include "runtime/functions/logging.h"

#include "runtime/engine/log.h"

namespace ktrc::rt {

LoggedLevel::LoggedLevel(const Settings &settings, const Site &site)
    : isShown(site.context().log.shows(parseLogLevel(settings["level"].text()))) {}

} // namespace ktrc::rt
