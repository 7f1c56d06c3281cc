// Check if XML file is well formed, and XSL transformation.
#include "frontend/job/entry_settings.h"

namespace ktrc::frontend {

static void lowerWellFormed(Step &entry) {
  const Xml added = entry["resultfilenames"];
  Settings settings =
      withSuccessCondition(entry, "nr_errors_less_than",
                           {{"items", readItems(entry, {"source_filefolder", "wildcard"})},
                            {"from_rows", entry["arg_from_previous"].flag()},
                            {"subfolders", entry["include_subfolders"].flag()},
                            {"adds_result", true},
                            {"adds_good", added.is("all_filenames") || added.is("only_well_formed_filenames")},
                            {"adds_bad", added.is("all_filenames") || added.is("only_bad_formed_filenames")}});
  if (entry["success_condition"].is("success_if_bad_formed_files_less"))
    settings.set("success_if", "few_errors");
  perform(entry, "check_xml_files", settings);
}

static void lowerXslt(Step &entry) {
  Settings parameters, values, output;
  for (Xml parameter : entry["parameters"].all("parameter")) {
    parameters.push(parameter["name"].text());
    values.push(parameter["field"].text());
  }
  for (Xml property : entry["outputproperties"].all("outputproperty"))
    output.push({{"name", property["name"].text()}, {"value", property["value"].text()}});
  const int64_t choice = entry["iffileexists"].integer(-1);
  perform(
      entry, "transform_xml_files",
      {{"items", oneItem({entry["xmlfilename"].text(), entry["xslfilename"].text(), entry["outputfilename"].text()})},
       {"from_rows", entry["filenamesfromprevious"].flag()},
       {"names", true},
       {"parameters", parameters},
       {"values", values},
       {"output", output},
       {"if_exists", choice == 0   ? "unique_name"
                     : choice == 1 ? "keep"
                     : choice == 2 ? "fail"
                                   : ""},
       {"unique_stamp", stampOf(entry, rt::cat("_", uniqueNameMask), true)},
       {"adds_result", entry["addfiletoresult"].flag()}});
}

KTRC_ENTRY("XML_WELL_FORMED", lowerWellFormed);
KTRC_ENTRY("XSLT", lowerXslt, ChangesWorld);

} // namespace ktrc::frontend
