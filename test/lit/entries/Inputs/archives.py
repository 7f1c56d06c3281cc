"""Zip file and Unzip file, against Python's zipfile."""

import os
import time
import zipfile
from pathlib import Path

from jobs import check_tree, fails, result_files_are, rows, run, succeeds, write


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def pack(path, contents):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)


def unzip(archive, folder, **settings):
    return {"zipfilename": archive, "targetdirectory": folder, "createfolder": True, **settings}


write({"in/a.txt": "a" * 100_000, "in/é.csv": "é", "in/sub/c.csv": "c", "more/d.txt": "d", "gone/e.txt": "e"})
run(succeeds("ZIP_FILE", sourcedirectory="in", zipfilename="out/all.zip", include_subfolders=True,
             createparentfolder=True, addfiletoresult=True),
    result_files_are("all.zip"),
    succeeds("ZIP_FILE", sourcedirectory="in", zipfilename="csv.zip", wildcard=r".*\.csv", compressionrate=0),
    fails("ZIP_FILE", sourcedirectory="more", zipfilename="csv.zip", ifzipfileexists=3),
    succeeds("ZIP_FILE", sourcedirectory="more", zipfilename="csv.zip", ifzipfileexists=2),
    succeeds("ZIP_FILE", sourcedirectory="more", zipfilename="csv.zip", ifzipfileexists=1),
    fails("ZIP_FILE", sourcedirectory="more", zipfilename="csv.zip", ifzipfileexists=1, afterzip=1),
    succeeds("ZIP_FILE", sourcedirectory="more", zipfilename="csv.zip", ifzipfileexists=0),
    fails("ZIP_FILE", sourcedirectory="none", zipfilename="none.zip"),
    succeeds("ZIP_FILE", sourcedirectory="in", zipfilename="empty.zip", wildcard="none"),
    succeeds("UNZIP", **unzip("empty.zip", "nothing")),
    succeeds("ZIP_FILE", sourcedirectory="gone", zipfilename="gone/own.zip", afterzip=1),
    rows("source mask exclusion archive", ["in/sub/c.csv", "", "", "deep.zip"]),
    succeeds("ZIP_FILE", isfromprevious=True, stored_source_path_depth="2 : work/file.txt"))
assert members("out/all.zip") == {"a.txt": "a" * 100_000, "é.csv": "é", "sub/c.csv": "c"}
assert members("csv.zip") == {"é.csv": "é", "d.txt": "d"} and os.path.exists("more/d.txt")
assert [members(path) for path in Path().glob("csv_*.zip")] == [{"d.txt": "d"}]
assert os.listdir("gone") == ["own.zip"] and members("gone/own.zip") == {"e.txt": "e"}
assert members("deep.zip") == {"sub/c.csv": "c"}

# More members than the plain form can count.
with zipfile.ZipFile("many.zip", "w") as many:
    for number in range(65_536):
        many.writestr(str(number), "")
run(succeeds("ZIP_FILE", sourcedirectory="more", zipfilename="many.zip", ifzipfileexists=1, compressionrate=0),
    succeeds("UNZIP", **unzip("many.zip", "last", wildcard=".*txt")))
check_tree("last", {"d.txt": "d"})
with zipfile.ZipFile("many.zip") as many:
    assert len(many.namelist()) == 65_537

link = zipfile.ZipInfo("link")
link.external_attr = 0o120777 << 16
pack("plain.zip", {zipfile.ZipInfo("a.txt", (2020, 2, 3, 4, 5, 6)): "new", "dir\\b.csv": "b", "/c.csv": "c", "e/": ""})
pack("climbs.zip", {"first.txt": "1", "../escaped.txt": "x"})
pack("links.zip", {link: "../outside", "link/escaped.txt": "x"})
pack("through.zip", {"door/new/escaped.txt": "x", "dangling": "x"})
pack("...zip", {"escaped.txt": "x"})
pack("big.zip", {"zeros": bytes(3 << 20)})
pack("dos.zip", {"caf?.txt": "x"})
write({"dos.zip": Path("dos.zip").read_bytes().replace(b"caf?", b"caf\x82"), "skip/a.txt": "old",
       "unique/a.txt": "old", "small/a.txt": "longer", "fail/a.txt": "old",
       "inbox/one.zip": Path("plain.zip").read_bytes(), "inbox/notes": ""})
with zipfile.ZipFile("damaged.zip", "w") as stored:
    stored.writestr("a.txt", "sound")
write({"damaged.zip": Path("damaged.zip").read_bytes().replace(b"sound", b"sOund"), "damaged/a.txt": "old"})
for folder in ("outside", "through"):
    os.mkdir(folder)
os.symlink("../outside", "through/door")
os.symlink("../outside/escaped.txt", "through/dangling")
log = run(
    succeeds("UNZIP", **unzip("plain.zip", "all", setOriginalModificationDate=True)),
    succeeds("UNZIP", **unzip("plain.zip", "skip", wildcard=r".*\.txt")),
    succeeds("UNZIP", **unzip("plain.zip", "unique", wildcardexclude=r".*\.csv", iffileexists="UNIQ")),
    succeeds("UNZIP", **unzip("plain.zip", "small", wildcard=r".*\.txt", iffileexists="OVERWRITE_ZIP_BIG_SMALL")),
    fails("UNZIP", **unzip("plain.zip", "fail", iffileexists="FAIL", afterunzip=1)),
    succeeds("UNZIP", **unzip("inbox", "each", wildcardSource=r".*\.zip", wildcard=r".*\.txt", rootzip=True,
                              afterunzip=2, movetodirectory="done", create_move_to_directory=True)),
    succeeds("UNZIP", **unzip("dos.zip", "dos")),
    fails("UNZIP", **unzip("climbs.zip", "climbs")),
    fails("UNZIP", **unzip("links.zip", "links")),
    succeeds("UNZIP", **unzip("through.zip", "through", success_condition="success_if_errors_less", nr_limit=5)),
    fails("UNZIP", **unzip("...zip", "dots", rootzip=True)),
    fails("UNZIP", **unzip("big.zip", "big")),
    fails("UNZIP", **unzip("damaged.zip", "damaged", iffileexists="OVERWRITE", afterunzip=1)),
    options=["-DKTRC_UNZIP_LIMIT_MB=2"])
check_tree("all", {"a.txt": "new", "dir/b.csv": "b", "c.csv": "c"})
assert os.path.isdir("all/e") and time.localtime(os.path.getmtime("all/a.txt"))[:6] == (2020, 2, 3, 4, 5, 6)
check_tree("skip", {"a.txt": "old"})
check_tree("unique", {"a.txt": "old", "a#_#.txt": "new"})
check_tree("small", {"a.txt": "new"})
check_tree("each", {"one/a.txt": "new"})
check_tree("dos", {"café.txt": "x"})
check_tree("damaged", {"a.txt": "old"})
assert all(map(os.path.exists, ["plain.zip", "damaged.zip", "done/one.zip"]))
assert os.listdir("climbs") == os.listdir("big") == os.listdir("outside") == [] and not os.path.exists("escaped.txt")
assert "more than 2 MB" in log
