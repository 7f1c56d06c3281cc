// The entries that log, wait, and run a shell.
#include "frontend/job/entry_settings.h"
#include "runtime/engine/log.h"

#include <algorithm>

namespace ktrc::frontend {

static int readLevel(Xml code) {
  constexpr std::string_view codes[] = {"Nothing", "Error", "Minimal", "Basic", "Detailed", "Debug", "Rowlevel"};
  const auto *found = std::ranges::find(codes, code.text());
  return found == std::end(codes) ? static_cast<int>(rt::LogLevel::Basic) : static_cast<int>(found - codes);
}

static void lowerWriteToLog(Step &entry) {
  markEntry(entry, "keeps_errors");
  perform(entry, "write_to_log",
          {{"subject", entry["logsubject"].text()},
           {"message", entry["logmessage"].text()},
           {"level", readLevel(entry["loglevel"])}});
}

/// Outside Spoon there is no one to show the box to, so it succeeds.
static void lowerMessageBox(Step &entry) {
  markEntry(entry, "keeps_errors");
  perform(entry, "write_to_log",
          {{"subject", entry["titremessage"].text()},
           {"message", entry["bodymessage"].text()},
           {"level", static_cast<int>(rt::LogLevel::Detailed)}});
}

static void lowerDelay(Step &entry) {
  const int64_t scale = entry["scaletime"].integer(0);
  markEntry(entry, "keeps_errors");
  perform(entry, "pause",
          {{"count", entry["maximumTimeout"].text()},
           {"unit", scale == 0   ? 1000
                    : scale == 1 ? 60'000
                                 : 3'600'000}});
}

static void lowerShell(Step &entry) {
  Settings settings{{"folder", entry["work_directory"].text()},
                    {"row_arguments", entry["arg_from_previous"].flag()},
                    {"per_row", entry["exec_per_row"].flag()},
                    {"arguments", readArguments(entry)}};
  if (entry["insertScript"].flag())
    settings.set("script", entry["script"].text());
  else if (entry["filename"].text().empty())
    return failWhenReached(entry, "no script is given");
  else
    settings.set("file", entry["filename"].text());
  if (entry["set_logfile"].flag()) {
    const std::string mask =
        rt::cat(entry["add_date"].flag() ? "_yyyyMMdd" : "", entry["add_time"].flag() ? "_HHmmss" : "");
    settings.set("adds_result", true)
        .set("log", {{"name", entry["logfile"].text()},
                     {"stamp", stampOf(entry, mask, false)},
                     {"extension", entry["logext"].text()},
                     {"appends", entry["set_append_logfile"].flag()},
                     {"level", readLevel(entry["loglevel"])}});
  }
  perform(entry, "shell", settings);
}

KTRC_ENTRY("WRITE_TO_LOG", lowerWriteToLog);
KTRC_ENTRY("MSGBOX_INFO", lowerMessageBox);
KTRC_ENTRY("DELAY", lowerDelay);
KTRC_ENTRY("SHELL", lowerShell, ChangesWorld);

} // namespace ktrc::frontend
