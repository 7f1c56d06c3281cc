// The entries that run a transformation or another job.
#include "frontend/called_file.h"
#include "frontend/job/entry_settings.h"

namespace ktrc::frontend {

static Settings logFile(const Step &entry) {
  if (!entry["set_logfile"].flag())
    return {};
  if (entry["logfile"].text().empty())
    entry["logfile"].fail("a log file is asked for, but has no name");
  return {{"file", entry["logfile"].text()},
          {"extension", entry["logext"].text()},
          {"adds_date", entry["add_date"].flag()},
          {"adds_time", entry["add_time"].flag()},
          {"appends", entry["set_append_logfile"].flag()},
          {"creates_folder", entry["create_parent_folder"].flag()},
          {"level", entry["loglevel"].text()}};
}

/// A run configuration overrides the older tags, which may linger beside it.
static void requireLocalRun(const Step &entry) {
  const Xml configuration = entry["run_configuration"], server = entry["slave_server_name"];
  if (configuration.is("Pentaho local"))
    return;
  if (!configuration.text().empty())
    entry.warn(configuration, rt::cat("the run configuration ", rt::quote(configuration.text()),
                                      " is not read; the file runs on this machine"));
  else if (!server.text().empty() || entry["cluster"].flag())
    entry.notSupported(entry["cluster"].flag() ? entry["cluster"] : server, "running on another server");
}

static Settings commonSettings(Step &entry, std::string_view nameTag, std::string_view extension) {
  requireLocalRun(entry);
  Settings parameters;
  for (Xml parameter : entry["parameters"].all("parameter")) {
    const std::string_view field = rt::trimmed(parameter["stream_name"].text());
    // The Job entry does not fall back on the value, even if the field is empty.
    const bool hasValue = field.empty() || extension == ".ktr";
    if (!parameter["name"].text().empty())
      parameters.push(
          {{"name", parameter["name"].text()}, {"value", hasValue ? parameter["value"].text() : ""}, {"field", field}});
  }
  return {{"call", describeCall(entry, nameTag, "directory", extension)},
          {"parameters", parameters},
          {"inherits", entry["parameters"]["pass_all_parameters"].flag(true)},
          {"per_row", entry["exec_per_row"].flag()},
          {"without_row", !entry["exec_per_row"].flag()},
          {"log", logFile(entry)},
          {"arguments", readArguments(entry)},
          {"row_arguments", entry["arg_from_previous"].flag()}};
}

static void lowerTransformation(Step &entry) {
  perform(entry, "run_file",
          commonSettings(entry, "transname", ".ktr")
              .set("clears_rows", entry["clear_rows"].flag())
              .set("clears_files", entry["clear_files"].flag()));
}

static void lowerSubJob(Step &entry) {
  perform(entry, "run_file",
          commonSettings(entry, "jobname", ".kjb")
              .set("from_job", true)
              .set("prefers_field", true)
              .set("copies_given", entry["params_from_previous"].flag()));
}

KTRC_ENTRY("TRANS", lowerTransformation);
KTRC_ENTRY("JOB", lowerSubJob);

} // namespace ktrc::frontend
