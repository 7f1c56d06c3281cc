"""The entries that test, make, delete, copy and move files."""

import os
from pathlib import Path

from jobs import check_tree, fails, fields, result_files_are, rows, run, succeeds, write


def transfer(source, target, mask="", **settings):
    return {"fields": fields({"source_filefolder": source, "destination_filefolder": target, "wildcard": mask}),
            "create_destination_folder": True, **settings}


write({"in/a.txt": "aa", "in/b.csv": "aa", "in/sub/c.csv": "ccc"})
log = run(
    succeeds("FILES_EXIST", fields=fields({"name": "in/a.txt"}, {"name": "in/sub"})),
    fails("FILES_EXIST", fields=fields({"name": "in/a.txt"}, {"name": "in/none"})),
    fails("FILE_EXISTS"),
    fails("FOLDER_IS_EMPTY", foldername="in"),
    succeeds("FOLDER_IS_EMPTY", foldername="in", specify_wildcard=True, wildcard="c.*"),
    fails("FOLDER_IS_EMPTY", foldername="in", specify_wildcard=True, wildcard="c.*", include_subfolders=True),
    fails("FOLDER_IS_EMPTY", foldername="none"),
    succeeds("FILE_COMPARE", filename1="in/a.txt", filename2="in/b.csv"),
    fails("FILE_COMPARE", filename1="in/a.txt", filename2="in/sub/c.csv"),
    succeeds("EVAL_FILES_METRICS", comparevalue=5,
             fields=fields({"source_filefolder": "in", "wildcard": r".*\.csv", "include_subFolders": True})),
    fails("EVAL_FILES_METRICS", evaluation_type="count", successnumbercondition="greater", comparevalue=2,
          fields=fields({"source_filefolder": "in"})),
    succeeds("WAIT_FOR_FILE", filename="in/a.txt", add_filename_result=True),
    fails("WAIT_FOR_FILE", filename="in/none", maximum_timeout=1),
    succeeds("CREATE_FOLDER", foldername="made/deep/er", fail_of_folder_exists=True),
    fails("CREATE_FOLDER", foldername="made/deep/er", fail_of_folder_exists=True),
    fails("CREATE_FOLDER", foldername="made/${NOT_SET}"),
    succeeds("CREATE_FILE", filename="in/a.txt"),
    succeeds("WRITE_TO_FILE", filename="wide.txt", content="é", encoding="UTF-16", appendFile=True),
    succeeds("WRITE_TO_FILE", filename="wide.txt", content="x", encoding="UTF-16", appendFile=True),
    fails("DELETE_FILE", filename="in"),
    succeeds("ADD_RESULT_FILENAMES", include_subfolders=True, fields=fields({"name": "in", "filemask": r".*\.csv"})),
    result_files_are("a.txt", "b.csv", "c.csv"),
    succeeds("DELETE_RESULT_FILENAMES", specify_wildcard=True, wildcard=r".*\.csv", wildcardexclude="c.*"),
    succeeds("COPY_MOVE_RESULT_FILENAMES", action="copy", destination_folder="listed", CreateDestinationFolder=True,
             add_date=True, AddDateBeforeExtension=True))
assert "'NOT_SET'" in log and os.listdir("made") == ["deep"]
assert Path("wide.txt").read_bytes() == b"\xfe\xff\0\xe9\0x"
check_tree("listed", {"a_#.txt": "aa", "c_#.csv": "ccc"})

# Nothing is deleted through a link, for an empty name, or for rows that lack the mask.
write({"outside/keep.txt": "keep", "d/a.txt": "", "d/sub/b.txt": "", "e/sub/a.txt": "", "f/a.txt": "f", "g/a.txt": ""})
for folder in "de":
    os.symlink("../outside", f"{folder}/link")
run(succeeds("DELETE_FILES", include_subfolders=True, fields=fields({"name": "d"}, {"name": ""})),
    succeeds("DELETE_FOLDERS", fields=fields({"name": "e"}, {"name": "none"}, {"name": ""})),
    fails("DELETE_FOLDERS", fields=fields({"name": "f/a.txt"}, {"name": "f"})),
    succeeds("DELETE_FOLDERS", success_condition="success_when_at_least", limit_folders=1,
             fields=fields({"name": "f/a.txt"}, {"name": "g"})),
    rows("path", ["f"]),
    fails("DELETE_FILES", arg_from_previous=True))
check_tree("outside", {"keep.txt": "keep"})
check_tree("d", {})
check_tree("f", {"a.txt": "f"})
assert not os.path.exists("e") and not os.path.exists("g")

write({"m/a.txt": "a", "m/sub/b.txt": "b", "to/sub/old.txt": "old", "same/a.txt": "only", "u/a.txt": "new",
       "u/b.txt": "new", "taken/a.txt": "old", "taken/b.txt": "old", "blocked/a.txt/x": "x", "nest/a.txt": "a",
       "nest/copy/old.txt": "old"})
os.mkdir("m/empty")
os.symlink("a.txt", "same/link")
run(succeeds("MOVE_FILES", **transfer("m", "pretend", simulate=True)),
    succeeds("MOVE_FILES", **transfer("m", "to", include_subfolders=True, move_empty_folders=True,
                                      iffileexists="overwrite_file", add_result_filesname=True)),
    result_files_are("a.txt", "b.txt"),
    succeeds("MOVE_FILES", **transfer("u/a.txt", "taken", iffileexists="unique_name")),
    succeeds("MOVE_FILES", **transfer("u/b.txt", "taken", iffileexists="move_file", destinationFolder="aside",
                                      create_move_to_folder=True)),
    fails("MOVE_FILES", **transfer("same/a.txt", "same", iffileexists="delete_file")),
    fails("MOVE_FILES", **transfer("same/link", "same/a.txt", destination_is_a_file=True,
                                   iffileexists="overwrite_file")),
    fails("COPY_FILES", **transfer("same/a.txt", "same", overwrite_files=True, remove_source_files=True)),
    fails("COPY_FILES", **transfer("same/a.txt", "blocked", overwrite_files=True, remove_source_files=True)),
    succeeds("COPY_FILES", **transfer("EMPTY_SOURCE_URL-0-nest", "EMPTY_DEST_URL-0-nest/copy",
                                      include_subfolders=True)),
    rows("source target mask", ["to", "from-rows", r"a\..*"]),
    succeeds("COPY_FILES", arg_from_previous=True, create_destination_folder=True))
check_tree("pretend", {})
check_tree("to", {"a.txt": "a", "sub/b.txt": "b", "sub/old.txt": "old"})
assert os.listdir("m") == [] and os.path.isdir("to/empty")
check_tree("taken", {"a.txt": "old", "a.txt#_#": "new", "b.txt": "old"})
check_tree("aside", {"b.txt": "new"})
check_tree("same", {"a.txt": "only", "link": "only"})
check_tree("nest", {"a.txt": "a", "copy/a.txt": "a", "copy/old.txt": "old"})
check_tree("from-rows", {"a.txt": "a"})
