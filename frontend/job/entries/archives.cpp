// Zip file and Unzip file.
#include "frontend/job/entry_settings.h"

namespace ktrc::frontend {

static Settings archiveSettings(const Step &entry, Xml afterwards, Xml createsMoveFolder) {
  const std::string mask =
      stampMask(entry["SpecifyFormat"], entry["date_time_format"], entry["adddate"], entry["addtime"]);
  return {{"from_rows", entry["isfromprevious"].flag()},
          {"adds_result", entry["addfiletoresult"].flag()},
          {"stamp", stampOf(entry, mask, true)},
          {"afterwards", afterwards.integer(0) == 1   ? "delete"
                         : afterwards.integer(0) == 2 ? "move"
                                                      : ""},
          {"move_folder", entry["movetodirectory"].text()},
          {"creates_move_folder", createsMoveFolder.flag()}};
}

static void lowerZip(Step &entry) {
  const int64_t rate = entry["compressionrate"].integer(1), choice = entry["ifzipfileexists"].integer(-1);
  constexpr const char *choices[] = {"unique_name", "append", "keep", "fail"};
  Settings settings = archiveSettings(entry, entry["afterzip"], entry["createMoveToDirectory"]);
  settings
      .set("items", oneItem({entry["sourcedirectory"].text(), entry["wildcard"].text(), entry["wildcardexclude"].text(),
                             entry["zipfilename"].text()}))
      .set("success_if", "no_errors")
      .set("subfolders", entry["include_subfolders"].flag())
      .set("creates_folder", entry["createparentfolder"].flag())
      .set("level", rate == 0   ? 0
                    : rate == 2 ? 9
                    : rate == 3 ? 1
                                : 6)
      .set("if_exists", choice >= 0 && choice < std::ssize(choices) ? choices[choice] : "")
      .set("unique_stamp", stampOf(entry, rt::cat("_", uniqueNameMask), true));
  if (entry["isfromprevious"].flag())
    settings.set("stamp", Settings()).set("depth", entry["stored_source_path_depth"].text());
  perform(entry, "zip_files", settings);
}

static void lowerUnzip(Step &entry) {
  perform(entry, "unzip_files",
          withSuccessCondition(entry, "nr_limit",
                               archiveSettings(entry, entry["afterunzip"], entry["create_move_to_directory"]))
              .set("items", oneItem({entry["zipfilename"].text(), entry["wildcardSource"].text()}))
              .set("folder", entry["targetdirectory"].text())
              .set("creates_folder", entry["createfolder"].flag())
              .set("own_folder", entry["rootzip"].flag())
              .set("mask", entry["wildcard"].text())
              .set("exclusion", entry["wildcardexclude"].text())
              .set("stamps_own_time", entry["addOriginalTimestamp"].flag())
              .set("keeps_time", entry["setOriginalModificationDate"].flag())
              .set("if_exists", rt::asciiLower(entry["iffileexists"].text()))
              .set("unique_stamp", stampOf(entry, uniqueNameMask, true)));
}

KTRC_ENTRY("ZIP_FILE", lowerZip, ChangesWorld);
KTRC_ENTRY("UNZIP", lowerUnzip, ChangesWorld);

} // namespace ktrc::frontend
