#include "runtime/engine/log.h"

#include "runtime/base/files.h"

#include <unistd.h>

namespace ktrc::rt {

void log(const Site &site, LogLevel level, std::string_view message) {
  if (level == LogLevel::Nothing || level > LogLevel::Basic)
    return;
  std::string lines;
  for (std::string_view line : split(message, '\n'))
    lines += cat(site.step(), " - ", line, "\n");
  writeAll(level == LogLevel::Error ? STDERR_FILENO : STDOUT_FILENO, lines, "the log");
}

} // namespace ktrc::rt
