"""Writes small transformations. A dict is an element's children, and a list repeats the tag."""
import xml.etree.ElementTree as ET
from typing import Any, Optional

Tags = dict[str, Any]
# A name, a PDI type and a mask.
Field = tuple[str, str, str]


def fill(parent: ET.Element, children: Tags) -> ET.Element:
    for tag, value in children.items():
        for item in value if isinstance(value, list) else [value]:
            child = ET.SubElement(parent, tag)
            if isinstance(item, dict):
                fill(child, item)
            else:
                child.text = str(item)
    return parent


def transformation(name: str, *steps: Tags, hops: Optional[list[tuple[str, str]]] = None, **tags: Any) -> str:
    """The steps form one chain, unless `hops` is given. The `tags` are further children of the root."""
    names = [step["name"] for step in steps]
    order = [{"from": a, "to": b, "enabled": "Y"} for a, b in hops or list(zip(names, names[1:]))]
    root = fill(ET.Element("transformation"),
                {"info": {"name": name}, "order": {"hop": order}, "step": list(steps)} | tags)
    ET.indent(root)
    return ET.tostring(root, encoding="unicode")


def fields(listed: list[Field], decimal: str = ".") -> Tags:
    return {"field": [{"name": name, "type": kind, "format": mask, "decimal": decimal,
                       "group": "." if decimal == "," else ""} for name, kind, mask in listed]}


def csv_input(file: str, listed: list[Field], name: str = "Read", decimal: str = ".", **tags: Any) -> Tags:
    return {"name": name, "type": "CsvInput", "filename": "${DATA}/" + file, "separator": ",", "enclosure": '"',
            "header": "Y", "lazy_conversion": "N", "encoding": "UTF-8", "fields": fields(listed, decimal)} | tags


def file_list(file: str, mask: str = "") -> Tags:
    return {"name": "${DATA}/" + file, "filemask": mask, "file_required": "Y"}


def text_input(file: str, listed: list[Field], mask: str = "") -> Tags:
    return {"name": "Read", "type": "TextFileInput", "separator": ",", "enclosure": '"', "header": "Y",
            "nr_headerlines": 1, "noempty": "Y", "format": "mixed", "encoding": "UTF-8", "date_format_lenient": "Y",
            "file": file_list(file, mask) | {"type": "CSV", "compression": "None"}, "fields": fields(listed)}


def xml_input(loop: str, paths: list[tuple[str, str, str]], **tags: Any) -> Tags:
    listed = [{"name": name, "xpath": path, "element_type": "node", "type": kind,
               "format": "0" if kind == "Integer" else ""} for name, kind, path in paths]
    return {"name": "Parse", "type": "getXMLData", "loopxpath": loop, "fields": {"field": listed}} | tags


def keep(field: str, function: str, kind: str, value: Any) -> Tags:
    condition = {"leftvalue": field, "function": function, "value": {"type": kind, "text": value, "isnull": "N"}}
    return {"name": "Keep", "type": "FilterRows", "compare": {"condition": condition}}


def multiply(result: str, a: str, b: str) -> Tags:
    return {"name": "Multiply", "type": "Calculator", "calculation": {
        "field_name": result, "calc_type": "MULTIPLY", "field_a": a, "field_b": b, "value_type": "Number"}}


def text_output(name: str, listed: list[Field]) -> Tags:
    return {"name": "Write", "type": "TextFileOutput", "separator": ",", "enclosure": '"', "header": "Y",
            "enclosure_fix_disabled": "N", "format": "UNIX", "encoding": "UTF-8",
            "file": {"name": "${OUT}/" + name, "extention": "csv"}, "fields": fields(listed)}


def job(name: str, *entries: Tags, **tags: Any) -> str:
    """Each entry follows the success of the one before."""
    start = {"name": "Start", "type": "SPECIAL", "start": "Y"}
    hops = [{"from": a["name"], "to": b["name"], "enabled": "Y", "evaluation": "Y",
             "unconditional": "Y" if a is start else "N"} for a, b in zip((start, *entries), entries)]
    root = fill(ET.Element("job"),
                {"name": name, "entries": {"entry": [start, *entries]}, "hops": {"hop": hops}} | tags)
    ET.indent(root)
    return ET.tostring(root, encoding="unicode")


def run_entry(name: str, **tags: Any) -> Tags:
    return {"name": name, "type": "TRANS", "filename": f"${{Internal.Entry.Current.Directory}}/{name}.ktr"} | tags
