// The entries that test a value, or the state of files.
#include "frontend/job/entry_settings.h"
#include "frontend/values/dates.h"
#include "runtime/base/variables.h"

namespace ktrc::frontend {

/// Without the signs around it, if it has them.
static std::string_view bareName(std::string_view variable) {
  variable = rt::trimmed(variable);
  if (variable.starts_with("${") || variable.starts_with("%%"))
    variable.remove_prefix(2);
  variable.remove_suffix(variable.ends_with('}') ? 1 : variable.ends_with("%%") ? 2 : 0);
  return variable;
}

static void lowerSimpleEvaluation(Step &entry) {
  const std::string type = rt::asciiLower(entry["fieldtype"].text());
  const bool isOrdered = type == "number" || type == "datetime";
  Settings test = readThreshold(entry, entry[isOrdered           ? "successnumbercondition"
                                             : type == "boolean" ? "successbooleancondition"
                                                                 : "successcondition"]);
  Settings settings{{"type", type}, {"field", entry["fieldname"].text()}};
  if (entry["valuetype"].is("variable")) {
    const std::string &variable = entry["variablename"].text();
    if (variable.empty())
      return failWhenReached(entry, "no variable is given");
    settings.set("variable", rt::mentionsVariable(variable) ? variable : rt::cat("${", variable, "}"))
        .set("variable_name", bareName(variable));
    if (entry["successwhenvarset"].flag())
      test.set("is", "set");
  }
  if (type == "datetime") {
    const std::string mask = entry.bind(entry["mask"].text());
    const Format format{.mask = mask.empty() ? "M/d/yy h:mm a" : mask, .lenientDate = true};
    settings.set("format", dateFormatSettings(entry, Type::Date, format));
  }
  perform(entry, "simple_evaluation", settings.set("test", test.set("needs_width", true)));
}

static void lowerFileExists(Step &entry) {
  if (entry["filename"].text().empty())
    return failWhenReached(entry, "no file is given");
  perform(entry, "files_exist", {{"items", oneItem({entry["filename"].text()})}});
}

static void lowerFilesExist(Step &entry) {
  perform(entry, "files_exist", {{"items", readItems(entry, {"name"})}, {"counts_failure", countsFailure(entry)}});
}

static void lowerFolderIsEmpty(Step &entry) {
  perform(entry, "folder_is_empty",
          {{"folder", entry["foldername"].text()},
           {"mask", entry["specify_wildcard"].flag() ? entry["wildcard"].text() : ""},
           {"subfolders", entry["include_subfolders"].flag()},
           {"counts_failure", countsFailure(entry)}});
}

static void lowerFileCompare(Step &entry) {
  perform(entry, "compare_files",
          {{"first", entry["filename1"].text()},
           {"second", entry["filename2"].text()},
           {"adds_result", entry["add_filename_result"].flag()}});
}

static void lowerWaitForFile(Step &entry) {
  perform(entry, "await_file",
          {{"file", entry["filename"].text()},
           {"timeout", entry["maximum_timeout"].text()},
           {"interval", entry["check_cycle_time"].text()},
           {"succeeds_late", entry["success_on_timeout"].flag()},
           {"settles", entry["file_size_check"].flag()},
           {"adds_result", entry["add_filename_result"].flag()}});
}

static void lowerFileMetrics(Step &entry) {
  Settings settings{{"test", readThreshold(entry, entry["successnumbercondition"])}};
  if (const Xml scale = entry["scale"]; !entry["evaluation_type"].is("count"))
    settings.set("unit", 1 << (scale.is("kbytes") ? 10 : scale.is("mbytes") ? 20 : scale.is("gbytes") ? 30 : 0));
  if (entry["source_files"].is("filenamesresult"))
    settings.set("from_files", true).set("mask", entry["result_filenames_wildcard"].text());
  else if (entry["source_files"].is("previousresult"))
    settings.set("fields", std::vector{entry["result_field_file"].text(), entry["result_field_wildcard"].text(),
                                       entry["result_field_includesubfolders"].text()});
  else if (entry["fields"].all("field").empty())
    return failWhenReached(entry, "no file is given");
  else
    settings.set("items", readItems(entry, {"source_filefolder", "wildcard", "include_subFolders"}));
  perform(entry, "measure_files", settings);
}

KTRC_ENTRY("SIMPLE_EVAL", lowerSimpleEvaluation);
KTRC_ENTRY("FILE_EXISTS", lowerFileExists);
KTRC_ENTRY("FILES_EXIST", lowerFilesExist);
KTRC_ENTRY("FOLDER_IS_EMPTY", lowerFolderIsEmpty);
KTRC_ENTRY("FILE_COMPARE", lowerFileCompare);
KTRC_ENTRY("WAIT_FOR_FILE", lowerWaitForFile);
KTRC_ENTRY("EVAL_FILES_METRICS", lowerFileMetrics);

} // namespace ktrc::frontend
