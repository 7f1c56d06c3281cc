"""Result files, what Get system info learns from the caller, and Execute a process."""

import gzip
import os
import struct
import subprocess
from pathlib import Path

from jobs import fails, fields, grid, result_files_are, run, succeeds, tapped, transformation, write, xml

A = fields({"name": "a", "type": "String"})
DATABASE = {"name": "db", "type": "POSTGRESQL"}


def reading(kind, file, **tags):
    return {"name": f"{kind} {file}", "type": kind, "file": {"name": file}, "fields": A, **tags}


def writing(kind, name, file=(), **tags):
    return {"name": name, "type": kind, "file": {"name": name, **dict(file)}, "fields": A, **tags}


def side_by_side(name, *chains):
    chains = [[*chain, {"name": f"end{number}", "type": "Dummy"}] for number, chain in enumerate(chains)]
    hops = [{"from": a["name"], "to": b["name"], "enabled": True} for chain in chains for a, b in zip(chain, chain[1:])]
    steps = [step for chain in chains for step in chain]
    Path(f"{name}.ktr").write_text(xml({"transformation": {"info": {"name": name}, "order": {"hop": hops},
                                                           "step": steps, "connection": DATABASE}}))
    return {"specification_method": "filename", "filename": Path(f"{name}.ktr").absolute()}


# Each kind of step adds its file if its option is set. Where the tag is missing, PDI's default holds.
write({"csv": "a\n1\n", "unasked": "a\n1\n", "text": "a\n1\n", "fixed": "1", "counted": "1\n", "json": '{"a":1}',
       "xml": "<r><a>1</a></r>", "events": "<r/>", "yaml": "a: 1\n", "loaded": "1", "properties": "a=1\n",
       "listed": "", "exists": "", "unlocked": "", "source": "1"})
write({"gzipped": gzip.compress(b"a\n1\n"), "positions": "<r><e><a>1</a></e></r>",
       "table.dbf": struct.pack("<4BIHH20x11sc4xB15x", 3, 99, 1, 1, 1, 65, 2, b"a", b"C", 1) + b"\r 1"})
CSV = {"separator": ",", "header": True}
readers = [
    reading("CsvInput", "csv", filename="csv", add_filename_result=True, **CSV),
    reading("CsvInput", "unasked", filename="unasked", **CSV),
    {**reading("TextFileInput", "text", format="mixed", **CSV), "file": {"name": "text", "type": "CSV"}},
    reading("FixedInput", "fixed", filename="fixed", line_width=1, add_to_result_filenames=True,
            fields=fields({"name": "a", "type": "String", "width": 1})),
    reading("GetFilesRowsCount", "counted", rows_count_fieldname="n", rowseparator_format="LINEFEED"),
    reading("JsonInput", "json", addresultfile=True, fields=fields({"name": "a", "type": "String", "path": "$.a"})),
    reading("getXMLData", "xml", addresultfile=True, loopxpath="/r",
            fields=fields({"name": "a", "type": "String", "xpath": "a"})),
    reading("XMLInputStream", "events", filename="events", addResultFile=True, includeXmlDataNameField=True),
    reading("YamlInput", "yaml", addresultfile=True, fields=fields({"name": "a", "type": "String", "path": "a"})),
    reading("LoadFileInput", "loaded", addresultfile=True),
    reading("PropertyInput", "properties", fields=fields({"name": "a", "type": "String", "column": "key"})),
    reading("ParallelGzipCsvInput", "gzipped", filename="gzipped", add_filename_result=True, **CSV),
    reading("XMLInput", "positions", positions={"position": ["r", "e"]},
            fields=fields({"name": "a", "type": "String", "positions": {"position": "E=a/1"}})),
    reading("XBaseInput", "table.dbf", file_dbf="table.dbf"),
    reading("GetFileNames", "listed", isaddresult=True)]
ADDS = {"addresultfilenames": True}
actors = [
    grid("a exists missing unlocked source copy archive recoded",
         ["1", "exists", "missing", "unlocked", "source", "copy", "archive", "recoded"]),
    *({"name": field, "type": "FileExists", "filenamefield": field, "resultfieldname": f"has_{field}", **ADDS}
      for field in ("exists", "missing")),
    {"name": "locked", "type": "FileLocked", "filenamefield": "unlocked", "resultfieldname": "locked", **ADDS},
    *({"name": target, "type": kind, "sourcefilenamefield": "source", "targetfilenamefield": target, **ADDS}
      for kind, target in (("ProcessFiles", "copy"), ("ZipFile", "archive"))),
    {"name": "recode", "type": "ChangeFileEncoding", "filenamefield": "source", "targetfilenamefield": "recoded",
     "targetencoding": "UTF-16", "addtargetresultfilenames": True}]
ON = {"add_to_result_filenames": True}
writers = [
    {**grid("a", ["1"]), "name": "values"},
    writing("TextFileOutput", "text.out"), writing("TextFileOutput", "unasked.out", {"add_to_result_filenames": False}),
    writing("XMLOutput", "xml.out", ON, xml_main_element="r", xml_repeat_element="e"),
    writing("PropertyOutput", "properties.out", {"AddToResult": True}, keyfield="a", valuefield="a"),
    writing("TypeExitExcelWriterStep", "book", {"extention": "xlsx", "sheetname": "s", "if_file_exists": "new"}),
    writing("JsonOutput", "json.out", operation_type="writetofile", jsonBloc="b", nrRowsInBloc=0, AddToResult=True,
            fields=fields({"name": "a", "element": "a"})),
    writing("ExcelOutput", "old", {"extention": "xls", "sheetname": "s"}),
    writing("SQLFileOutput", "sql.out", connection="db", table="t", addtoresult=True),
    writing("CubeOutput", "cube.out", ON)]
files = side_by_side("files", *([reader] for reader in readers), actors, writers)
added = sorted("csv text fixed counted json xml events yaml loaded properties listed exists unlocked copy archive "
               "recoded text.out xml.out properties.out book.xlsx cube.out json.out old.xls "
               "gzipped positions table.dbf sql.out".split())
comments = transformation(
    "comments", {"name": "files", "type": "FilesFromResult"},
    {"name": "write", "type": "TextFileOutput", "separator": ",", "header": False, "format": "UNIX",
     "fields": fields({"name": "filename"}, {"name": "comment"}),
     "file": {"name": "comments.csv", "add_to_result_filenames": False}})
read_back = side_by_side(
    "back", [reading("CubeInput", "cube.out", addfilenameresult=True)],
    [reading("ExcelInput", "book.xlsx", spreadsheet_type="POI", sheets={"sheet": {"name": "s"}})])

KNOWN = ["command line argument 1", "command line argument 2", "previous result result", "previous result exist status",
         "previous result nr files", "previous result entry nr"]
info = transformation(
    "info", {"name": "info", "type": "SystemInfo", "fields": fields(*({"name": name, "type": name} for name in KNOWN))},
    {"name": "write", "type": "TextFileOutput", "separator": ",", "header": False, "format": "UNIX",
     "fields": fields(*({"name": name, "format": "0"} for name in KNOWN)),
     "file": {"name": "info.csv", "append": True, "add_to_result_filenames": False}})
dates = transformation(
    "dates", {"name": "info", "type": "SystemInfo", "fields": fields(
        {"name": "start", "type": "job start date range"}, {"name": "end", "type": "job end date range"},
        {"name": "now", "type": "system date (fixed)"})},
    {"name": "odd", "type": "Janino", "formula": {"field_name": "odd", "value_type": "Boolean", "formula_string":
                                                  "start.getTime() > 0 || end.getTime() > now.getTime()"}},
    {"name": "keep", "type": "FilterRows", "compare": {"condition": {
        "leftvalue": "odd", "function": "=", "value": {"type": "Boolean", "text": True, "isnull": False}}}},
    {"name": "abort", "type": "Abort"})
run(succeeds("TRANS", **files), result_files_are(*added), succeeds("TRANS", **comments),
    succeeds("TRANS", **read_back, clear_files=True), result_files_are("book.xlsx", "cube.out"),
    fails("SHELL", insertScript=True, script="exit 7"),
    succeeds("TRANS", **info), succeeds("TRANS", **info, argument0="own"), succeeds("TRANS", **dates),
    options=["first", "second"])
assert Path("info.csv").read_text() == "first,second,N,7,2,7\nown,,Y,7,2,8\n", Path("info.csv").read_text()
said = dict(line.split(",") for line in Path("comments.csv").read_text().splitlines())
assert said["csv"] == "File was read by a Csv input step" and said["exists"] == "File was read by a File exists step"
assert said["text.out"] == "This file was created with a text file output step", said
# On its own, a transformation has no code for result files.
alone = subprocess.run(["ktrc", "ir", files["filename"]], capture_output=True, text=True, check=True).stdout
assert "to_result" not in alone and "add_result_file" not in alone


def process(name, source, **tags):
    step = {"name": "run", "type": "ExecProcess", "processfield": "command", "resultfieldname": "out",
            "errorfieldname": "err", "exitvaluefieldname": "status", "outputlinedelimiter": "|", **tags}
    rejects = tags.get("failwhennotsuccess")
    transformation(name, source, step, {"name": "done", "type": "Dummy"}, rejecting="run" if rejects else None)
    subprocess.run(["ktrc", "run", f"{name}.ktr", "--tap", "done", "done.jsonl",
                    *(["--tap", "rejected", "rejected.jsonl"] if rejects else [])], check=True)
    return [(row["out"], row["err"], int(row["status"])) for row in tapped("done.jsonl")]


write({"show": '#!/bin/sh\nprintf "[%s]\\n" "$@"\n', "fail": "#!/bin/sh\necho said; echo oops >&2; exit 3\n"})
for script in ("show", "fail"):
    os.chmod(script, 0o755)
ran = process("fields", grid("command a b:Integer", ["./show", "a b; touch injected", 1],
                             ["./show", "$(touch injected) *", ""], ["./fail", "", ""], ["./none", "", ""]),
              argumentsInFields=True, argumentFields={"argumentField": [{"argumentFieldName": name} for name in "ab"]})
assert ran[:3] == [("[a b; touch injected]|[1]", "", 0), ("[$(touch injected) *]|[]", "", 0), ("said", "oops", 3)], ran
assert ran[3][0] is None and "./none" in ran[3][1] and ran[3][2] == 1, ran
ran = process("line", grid("command", ["./show  a;touch injected"], ["./fail"], [""]), failwhennotsuccess=True)
assert ran == [("[a;touch]|[injected]", "", 0)] and not os.path.exists("injected"), ran
assert [(row["why"], row["code"]) for row in tapped("rejected.jsonl")] == [
    ("'./fail' ended with status 3: oops", "ExecProcess001"), ("the row has no command", "ExecProcess001")]
