// The entries that make, delete, copy and move files.
#include "frontend/files/encoding.h"
#include "frontend/job/entry_settings.h"

namespace ktrc::frontend {

static void lowerCreateFolder(Step &entry) {
  perform(entry, "create_path",
          {{"path", entry["foldername"].text()},
           {"is_folder", true},
           {"must_be_new", entry["fail_of_folder_exists"].flag()}});
}

static void lowerCreateFile(Step &entry) {
  perform(entry, "create_path",
          {{"path", entry["filename"].text()},
           {"must_be_new", entry["fail_if_file_exists"].flag()},
           {"adds_result", entry["add_filename_result"].flag()}});
}

static void lowerWriteToFile(Step &entry) {
  const Settings file{{"name", entry["filename"].text()},
                      {"append", entry["appendFile"].flag()},
                      {"create_folder", entry["createParentFolder"].flag()}};
  perform(entry, "write_to_file",
          {{"file", file}, {"content", entry["content"].text()}, {"encoding", readEncoding(entry, entry["encoding"])}});
}

static void lowerDeleteFile(Step &entry) {
  perform(entry, "delete_file",
          {{"path", entry["filename"].text()}, {"must_exist", entry["fail_if_file_not_exists"].flag()}});
}

static void lowerDeleteFiles(Step &entry) {
  perform(entry, "delete_files",
          {{"items", readItems(entry, {"name", "filemask"})},
           {"from_rows", entry["arg_from_previous"].flag()},
           {"subfolders", entry["include_subfolders"].flag()}});
}

static void lowerDeleteFolders(Step &entry) {
  perform(
      entry, "delete_folders",
      withSuccessCondition(entry, "limit_folders",
                           {{"items", readItems(entry, {"name"})}, {"from_rows", entry["arg_from_previous"].flag()}}));
}

/// Spoon may put a mark such as EMPTY_SOURCE_URL-0- before a name.
static std::string withoutMark(Xml name) {
  const std::string &text = name.text();
  const bool isMarked = text.starts_with("EMPTY_SOURCE_URL-") || text.starts_with("EMPTY_DEST_URL-");
  return isMarked ? text.substr(text.find('-', text.find('-') + 1) + 1) : text;
}

static Settings transferSettings(const Step &entry) {
  Settings items;
  for (Xml field : entry["fields"].all("field"))
    items.push(std::vector{withoutMark(field["source_filefolder"]), withoutMark(field["destination_filefolder"]),
                           field["wildcard"].text()});
  return {{"items", items},
          {"from_rows", entry["arg_from_previous"].flag()},
          {"subfolders", entry["include_subfolders"].flag()},
          {"to_file", entry["destination_is_a_file"].flag()},
          {"creates_folder", entry["create_destination_folder"].flag()},
          {"adds_result", entry["add_result_filesname"].flag()}};
}

static void lowerCopyFiles(Step &entry) {
  perform(entry, "copy_files",
          transferSettings(entry)
              .set("empty_folders", entry["copy_empty_folders"].flag())
              .set("overwrites", entry["overwrite_files"].flag())
              .set("deletes_source", entry["remove_source_files"].flag()));
}

static Settings readStamp(const Step &entry) {
  return stampOf(entry,
                 stampMask(entry["SpecifyFormat"], entry["date_time_format"], entry["add_date"], entry["add_time"]),
                 entry["AddDateBeforeExtension"].flag());
}

static void lowerMoveFiles(Step &entry) {
  const std::string choice = entry["iffileexists"].textOr("do_nothing");
  const bool stampsBeforeExtension = entry["AddMovedDateBeforeExtension"].flag();
  Settings settings = withSuccessCondition(entry, "nr_errors_less_than", transferSettings(entry));
  settings.set("empty_folders", entry["move_empty_folders"].flag())
      .set("flattens", entry["DoNotKeepFolderStructure"].flag())
      .set("simulates", entry["simulate"].flag())
      .set("stamp", readStamp(entry))
      .set("if_exists", choice);
  if (choice == "fail" || choice == "do_nothing") {
    // PDI then adds no file to the result, whatever is ticked.
    settings.set("adds_result", false);
  } else if (choice == "unique_name") {
    settings.set("unique_stamp", stampOf(entry, "ddMMyyyy_HHmmssSSS", stampsBeforeExtension));
  } else if (choice == "move_file") {
    const Xml second = entry["ifmovedfileexists"];
    const std::string mask = stampMask(entry["SpecifyMoveFormat"], entry["moved_date_time_format"],
                                       entry["add_moved_date"], entry["add_moved_time"]);
    settings.set("aside", {{"folder", entry["destinationFolder"].text()},
                           {"creates_folder", entry["create_move_to_folder"].flag()},
                           {"stamp", stampOf(entry, mask, stampsBeforeExtension)},
                           {"if_exists", second.is("move_file") ? "" : second.text()},
                           {"unique_stamp", stampOf(entry, "_ddMMyyyy_HHmmssSSS", false)}});
  }
  perform(entry, "move_files", settings);
}

static void lowerAddResultFiles(Step &entry) {
  perform(entry, "add_result_files",
          {{"items", readItems(entry, {"name", "filemask"})},
           {"from_rows", entry["arg_from_previous"].flag()},
           {"subfolders", entry["include_subfolders"].flag()},
           {"clears", entry["delete_all_before"].flag()},
           {"adds_result", true}});
}

static Settings readSelection(const Step &entry) {
  if (!entry["specify_wildcard"].flag())
    return {};
  return {{"selects", true}, {"mask", entry["wildcard"].text()}, {"exclusion", entry["wildcardexclude"].text()}};
}

static void lowerForgetResultFiles(Step &entry) { perform(entry, "forget_result_files", readSelection(entry)); }

static void lowerProcessResultFiles(Step &entry) {
  perform(entry, "process_result_files",
          withSuccessCondition(entry, "nr_errors_less_than", readSelection(entry))
              .set("action", entry["action"].textOr("copy"))
              .set("folder", entry["destination_folder"].text())
              .set("creates_folder", entry["CreateDestinationFolder"].flag())
              .set("stamp", readStamp(entry))
              .set("overwrites", entry["OverwriteFile"].flag())
              .set("forgets_source", entry["RemovedSourceFilename"].flag())
              .set("adds_result", entry["AddDestinationFilename"].flag()));
}

KTRC_ENTRY("CREATE_FOLDER", lowerCreateFolder, ChangesWorld);
KTRC_ENTRY("CREATE_FILE", lowerCreateFile, ChangesWorld);
KTRC_ENTRY("WRITE_TO_FILE", lowerWriteToFile);
KTRC_ENTRY("DELETE_FILE", lowerDeleteFile, ChangesWorld);
KTRC_ENTRY("DELETE_FILES", lowerDeleteFiles, ChangesWorld);
KTRC_ENTRY("DELETE_FOLDERS", lowerDeleteFolders, ChangesWorld);
KTRC_ENTRY("COPY_FILES", lowerCopyFiles, ChangesWorld);
KTRC_ENTRY("MOVE_FILES", lowerMoveFiles, ChangesWorld);
KTRC_ENTRY("ADD_RESULT_FILENAMES", lowerAddResultFiles);
KTRC_ENTRY("DELETE_RESULT_FILENAMES", lowerForgetResultFiles);
KTRC_ENTRY("COPY_MOVE_RESULT_FILENAMES", lowerProcessResultFiles, ChangesWorld);

} // namespace ktrc::frontend
