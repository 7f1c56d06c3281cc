"""Writes small files that stand for huge or very deep ones."""
import gzip
import pathlib
import zipfile

from ktr import transformation


def write(name, text):
    pathlib.Path(name).write_text(text)


def write_packed(name, start, filler, mebibytes):
    pathlib.Path(name).write_bytes(gzip.compress(start) + gzip.compress(filler * (1 << 20)) * mebibytes)


def write_ods(name, rows):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", f"<d><table name='s'>{rows}</table></d>")


write_packed("quote.gz", b'id,name,city\n"', b"x", 400)
write_packed("text.gz", b"<r><a>", b"x", 400)
write_packed("string.gz", b'["', b"x", 400)
write("wide.csv", "id,name,city\n" + "," * 2_000_000 + "\n")
write("deep.xml", "<r>" + "<a>" * 100_000)
write("deep.json", "[" * 100_000 + "]" * 100_000)
doubling = "".join(f"<!ENTITY e{n + 1} '&e{n};&e{n};'>" for n in range(40))
write("entities.xml", f"<!DOCTYPE r [<!ENTITY e0 'x'>{doubling}]><r><a>&e40;</a></r>")
write("entities.ktr", f"<!DOCTYPE t [<!ENTITY e '{'x' * 500_000}'>]><transformation>{'&e;' * 40_000}</transformation>")
for n, path in enumerate(["$[?(" + "(" * 50_000, "$[?(" + "!" * 50_000, "$" + "[?(@" * 50_000, "$" + "..a" * 50_000]):
    write(f"path{n}.ktr", pathlib.Path("json.ktr").read_text().replace("$[*]", path))
write("doubling.ktr", transformation("doubling", {"name": "One", "type": "RowGenerator", "limit": 1}, {
    "name": "Double", "type": "ScriptValueMod", "compatible": "N", "fields": {"field": {"name": "r", "type": "String"}},
    "jsScripts": {"jsScript": {"jsScript_type": 0, "jsScript_script": "var r = 'a';" + "r = r + r;" * 40}}}))
cell = "<table-cell value-type='string'><p>{}</p></table-cell>"
write_ods("rows.ods", f"<table-row number-rows-repeated='2000000000'>{cell.format('x')}</table-row>")
write_ods("spaces.ods", "<table-row>" + cell.format("<s c='65536'/>" * 100_000) + "</table-row>")
