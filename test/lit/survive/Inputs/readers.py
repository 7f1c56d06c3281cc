"""Writes a transformation for each reader, which copies the file ${IN} to the text file ${TO}."""
from ktr import csv_input, fields, text_input, text_output, transformation, xml_input

NAMES = ["id", "name", "city"]
COLUMNS = [(name, "String", "") for name in NAMES]
FILE = {"name": "${IN}", "file_required": "Y"}
READERS = {
    "csv": csv_input("", COLUMNS, filename="${IN}", newline_possible="N"),
    "text": text_input("", COLUMNS) | {"file": FILE | {"type": "CSV"}},
    "dates": text_input("", [("day", "Date", "dd/MM/yyyy")]) | {"file": FILE | {"type": "CSV"}},
    "fixed": {"type": "FixedInput", "filename": "${IN}", "line_feed": "Y",
              "fields": {"field": [{"name": name, "type": "String", "width": 3} for name in NAMES]}},
    "excel": {"type": "ExcelInput", "spreadsheet_type": "POI", "file": FILE, "header": "Y", "noempty": "Y",
              "fields": fields(COLUMNS)},
    "xml": xml_input("/r/a", [("id", "String", ".")], file=FILE),
    "json": {"type": "JsonInput", "file": FILE, "fields": {"field": {"name": "id", "type": "String", "path": "$[*]"}}},
    "properties": {"type": "PropertyInput", "file": FILE, "file_type": "property",
                   "fields": {"field": {"name": "value", "column": "value", "type": "String"}}},
    "variable": {"type": "GetVariable", "fields": {"field": {"name": "city", "variable": "${CITY}", "type": "String"}}},
}
READERS["packed"] = READERS["fixed"] | {"line_feed": "N"}
READERS["ods"] = READERS["excel"] | {"spreadsheet_type": "ODS"}

for name, reader in READERS.items():
    writer = text_output("", []) | {"header": "N", "file": {"name": "${TO}", "extention": ""}}
    with open(f"{name}.ktr", "w") as file:
        file.write(transformation(name, reader | {"name": "Read"}, writer))

with open("workbook.ktr", "w") as file:
    file.write(transformation("workbook", READERS["csv"] | {"header": "N"}, {
        "name": "Write", "type": "TypeExitExcelWriterStep", "header": "N",
        "file": {"name": "${TO}", "extention": "xlsx", "if_file_exists": "new", "if_sheet_exists": "new"}}))
