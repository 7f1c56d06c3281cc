"""Writes the templates, and the transformations that inject into them, into a folder."""
import contextlib
import sqlite3
import sys
from pathlib import Path

from ktr import csv_input, job, run_entry, text_output, transformation

folder = Path(sys.argv[1])
folder.mkdir(parents=True)


def write(name, *steps, **tags):
    (folder / f"{name}.ktr").write_text(transformation(name, *steps, **tags))


def grid(name, columns, *lines):
    listed = [dict(zip(("name", "type"), (column + ":String").split(":"))) for column in columns.split()]
    return {"name": name, "type": "DataGrid", "fields": {"field": listed},
            "data": {"line": [{"item": list(line)} for line in lines]}}


def inject(template, *mappings, **tags):
    """A mapping is the template's step, the key, the source step, and its field or the constant."""
    names = "target_step_name", "target_attribute_key", "source_step", "source_field"
    return {"name": "Inject", "type": "MetaInject", "filename": "${Internal.Entry.Current.Directory}/" + template,
            "mappings": {"mapping": [dict(zip(names, mapping)) for mapping in mappings]}} | tags


def variables(name, **texts):
    return {"name": name, "type": "GetVariable",
            "fields": {"field": [{"name": field, "variable": text, "type": "String"} for field, text in texts.items()]}}


def dummy(name):
    return {"name": name, "type": "Dummy"}


for name, text in {"people.csv": "id,name\n2,Bo\n1,Al\n", "more.csv": "id,name\n3,Cy\n",
                   "layout.csv": "field,type,mask\nid,Integer,000\nname,String,\n",
                   "where.csv": "file\npeople.csv\n"}.items():
    (folder / name).write_text(text)

write("read", csv_input("none.csv", []), dummy("Rows"))
write("copy", csv_input("none.csv", []), text_output("copy", []))
LAYOUT = grid("Layout", "field type mask", ("id", "Integer", "000"), ("name", "String", ""))
LAYOUT_FILE = csv_input("layout.csv", [(name, "String", "") for name in ("field", "type", "mask")], "Layout")
WHERE = variables("Where", file="${DATA}/${FILE}")
WHERE_FILE = csv_input("where.csv", [("file", "String", "")], "Where")
COLUMNS = [("Read", "FIELD_NAME", "Layout", "field"), ("Read", "FIELD_TYPE", "Layout", "type"),
           ("Read", "FIELD_FORMAT", "Layout", "mask"), ("Read", "FILENAME", "Where", "file")]
INTO = [("Layout", "Inject"), ("Where", "Inject")]
ON = INTO + [("Inject", "Write")]
READ = inject("read.ktr", *COLUMNS, source_step="Rows")

write("constant", LAYOUT, WHERE, READ, text_output("out", []), hops=ON)
SET = {"name": "Set", "type": "SetVariable", "GUI": {"draw": "Y"}}
write("called", LAYOUT, WHERE, SET, READ, text_output("out", []), hops=ON)
write("staged", LAYOUT_FILE, WHERE_FILE, READ, text_output("out", []), hops=ON)
write("dynamic", LAYOUT_FILE, WHERE_FILE, inject("copy.ktr", *COLUMNS), hops=INTO)
(folder / "staged.kjb").write_text(job("staged", run_entry("staged")))
(folder / "constant.kjb").write_text(job("constant", run_entry("constant")))

write("sort", {"name": "In", "type": "Injector"}, {"name": "Sort", "type": "SortRows"})
PEOPLE = csv_input("people.csv", [("id", "Integer", "000"), ("name", "String", "")], "People", lazy_conversion="Y")
SORT = inject("sort.ktr", ("Sort", "NAME", "Layout", "field"), ("Sort", "SORT_ASCENDING", "", "Y"), source_step="Sort",
              stream_source_step="People", stream_target_step="In", target_file="${OUT}/sorting.ktr")
for name, steps in {"streamed": [LAYOUT], "streamed-staged": [LAYOUT_FILE], "streamed-called": [LAYOUT, SET]}.items():
    write(name, *steps, PEOPLE, SORT, text_output("out", []),
          hops=[("People", "Inject"), ("Layout", "Inject"), ("Inject", "Write")])

write("noting", csv_input("none.csv", [], add_filename_result="Y"), dummy("Rows"))
write("noted", LAYOUT, WHERE, inject("noting.ktr", *COLUMNS, source_step="Rows"), text_output("out", []), hops=ON)
(folder / "tidy.kjb").write_text(job("tidy", run_entry("noted"), run_entry("listing")))
write("listing", {"name": "Files", "type": "FilesFromResult"}, text_output("listing", [("filename", "String", "")]))

SHARED = LAYOUT_FILE | {"distribute": "N"}, WHERE_FILE, dummy("Other"), text_output("out", [])
for name, declared in {"undeclared": [], "declared": [("id", "Integer"), ("name", "String")],
                       "half-declared": [("id", "Integer")]}.items():
    listed = [{"source_output_field_name": field, "source_output_field_type": kind} for field, kind in declared]
    write(name, *SHARED, READ | {"source_output_fields": {"source_output_field": listed}},
          hops=ON + [("Layout", "Other")])

write("odd", csv_input("none.csv", []), {"name": "Odd", "type": "NoSuchStep"})
write("odd-step", LAYOUT_FILE, WHERE_FILE, inject("odd.ktr", *COLUMNS), hops=INTO)
write("odd-key", LAYOUT_FILE, inject("copy.ktr", ("Read", "FIELD_NAM", "Layout", "field")))
write("odd-query", {"name": "Layout", "type": "TableInput", "connection": "db", "sql": "select * from layout"},
      inject("copy.ktr", ("Read", "COLOUR", "Layout", "field")),
      connection={"name": "db", "type": "SQLITE", "database": "none.db"})
write("odd-value", LAYOUT, inject("copy.ktr", ("Read", "FIELD_LENGTH", "Layout", "type")))
write("passed-over", LAYOUT, WHERE,
      inject("copy.ktr", *COLUMNS, ("Gone", "NAME", "Layout", "field"), ("Read", "FIELD_GROUP", "Layout", "gone"),
             ("Read", "DELIMITER", "", ";"), ("Read", "field_name", "Layout", "type")), hops=INTO)

DATABASE = {"name": "db", "type": "SQLITE", "database": "data.db"}
with contextlib.closing(sqlite3.connect(folder / "data.db")) as database:
    database.executescript("""
        create table people(id integer, name text); insert into people values (1, 'Al'), (2, 'Bo');
        create table copied(number integer, who text);
        create table plan(query text, target text, col text, field text);
        insert into plan values ('select * from people', 'copied', 'number', 'id'), (null, null, 'who', 'name');""")


def query(name, sql):
    return {"name": name, "type": "TableInput", "connection": "db", "sql": sql}


write("load", query("Query", "select 1"),
      {"name": "Load", "type": "TableOutput", "connection": "db", "commit": 10, "specify_fields": "Y"},
      connection=DATABASE)
write("loading", {"name": "Plan", "type": "MappingInput"},
      inject("load.ktr", ("Query", "SQL", "Plan", "query"), ("Load", "TARGET_TABLE", "Plan", "target"),
             ("Load", "DATABASE_FIELD_NAME", "Plan", "col"), ("Load", "STREAM_FIELDNAME", "Plan", "field")))
write("planned", query("Plan", "select * from plan"),
      {"name": "Map", "type": "Mapping", "filename": "loading.ktr", "mappings": {"input": {"mapping": {}}}},
      connection=DATABASE)
write("copied", query("Query", "select * from copied"), text_output("out", []), connection=DATABASE)

write("sheet", grid("Rows", "a", ["x"]), {"name": "Sheet", "type": "TypeExitExcelWriterStep"},
      connection={"name": "db", "type": "POSTGRESQL", "password": "stored<hunter2"})
SAVED = {"no_execution": "Y", "target_file": "${OUT}/saved/injected.ktr"}
write("secret-cell", grid("Key", "key", ["cell-hunter2"]),
      inject("sheet.ktr", ("Sheet", "PASSWORD", "Key", "key"), ("Sheet", "SHEET_NAME", "", "a<b&c"), **SAVED))
write("secret-constant", grid("Key", "key"), inject("sheet.ktr", ("Sheet", "PASSWORD", "", "given-hunter2"), **SAVED))
write("secret-variable", variables("Key", key="${KEY}"),
      inject("sheet.ktr", ("Sheet", "PASSWORD", "Key", "key"), **SAVED))
write("saving", LAYOUT, WHERE, variables("Mark", mark="${MARK}"),
      inject("copy.ktr", *COLUMNS, ("Write", "SEPARATOR", "Mark", "mark"), **SAVED), hops=INTO + [("Mark", "Inject")])
