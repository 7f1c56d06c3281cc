"""The transformations of the workloads of other shapes."""
import ktr
from ktr import Field, Tags
from shaped_data import WIDE_COLUMNS


def integer(name: str) -> Field:
    return name, "Integer", "0"


def money(name: str) -> Field:
    return name, "Number", "0.00"


def text(name: str) -> Field:
    return name, "String", ""


def day(name: str) -> Field:
    return name, "Date", "yyyy-MM-dd"


def script(source: str, *results: Field) -> Tags:
    return {"name": "Compute", "type": "ScriptValueMod", "compatible": "N", "fields": ktr.fields(list(results)),
            "jsScripts": {"jsScript": {"jsScript_type": 0, "jsScript_name": "Main", "jsScript_script": source}}}


ORDERS = [integer("id"), integer("customer"), day("ordered"), text("status"), text("mode"), text("sku"),
          integer("quantity"), money("price"), money("discount"), text("note")]
WIDE = [[integer, money, text, day][n % 4](f"c{n}") for n in range(WIDE_COLUMNS)]
LARGE_ORDERS = [ktr.keep("quantity", ">", "Integer", 25), ktr.multiply("gross", "price", "quantity")]
PRICED = [integer("id"), text("mode"), money("gross"), text("note")]
TIME_MASK = "yyyy-MM-dd HH:mm:ss"

# Each workload's steps, and the fields that it writes.
CHAINS: dict[str, tuple[list[Tags], list[Field]]] = {
    "flat": ([ktr.csv_input("orders.csv", ORDERS), *LARGE_ORDERS], PRICED[:3]),
    "quoted": ([ktr.csv_input("quoted.csv", ORDERS, decimal=",", separator=";", newline_possible="Y"), *LARGE_ORDERS],
               PRICED),
    "windows-1252": ([ktr.csv_input("windows.csv", ORDERS, encoding="windows-1252"), *LARGE_ORDERS], PRICED),
    "text-input": ([ktr.text_input("orders.csv", ORDERS), *LARGE_ORDERS], PRICED),
    "small-files": ([ktr.text_input("small", ORDERS, r".*\.csv"), *LARGE_ORDERS], PRICED),
    "wide": ([ktr.csv_input("wide.csv", WIDE), ktr.keep("c0", ">", "Integer", 5000)], WIDE),
    "many-groups": ([ktr.csv_input("orders.csv", ORDERS), {
        "name": "Total", "type": "MemoryGroupBy", "group": {"field": {"name": "sku"}}, "fields": {"field": [
            {"aggregate": "orders", "subject": "id", "type": "COUNT_ALL"},
            {"aggregate": "units", "subject": "quantity", "type": "SUM"}]}}],
        [text("sku"), integer("orders"), integer("units")]),
    "time-zone": ([ktr.csv_input("events.csv", [integer("id"), ("at", "Date", TIME_MASK)]), {
        "name": "In UTC", "type": "SelectValues", "fields": {"meta": {
            "name": "at", "type": "String", "conversion_mask": TIME_MASK, "date_format_timezone": "UTC"}}}],
        [integer("id"), text("at")]),
    "regex": ([ktr.csv_input("orders.csv", ORDERS), {
        "name": "Split", "type": "RegexEval", "script": r"([a-z]+)-(\d{3})(\d+)", "matcher": "sku",
        "resultfieldname": "matched", "allowcapturegroups": "Y",
        "fields": ktr.fields([text("prefix"), text("family"), text("item")])}, {
        "name": "Replace", "type": "ReplaceString", "fields": {"field": {
            "in_stream_name": "note", "use_regex": "yes", "replace_string": "[aeiou]{2}", "replace_by_string": "_",
            "whole_word": "no", "case_sensitive": "yes"}}}],
        [integer("id"), text("family"), text("item"), text("note")]),
    "script-loop": ([ktr.csv_input("orders.csv", ORDERS), script("""
        var words = note.split(" "), longest = 0
        for (var i = 0; i < words.length; i++) longest = Math.max(longest, words[i].length)
        var digits = sku.replace(/^\\D+0*/, ""), weekday = ordered.getDay()
        """, integer("longest"), text("digits"), integer("weekday"))],
        [integer("id"), integer("longest"), text("digits"), integer("weekday")]),
    # Objects and JSON keep it from being compiled.
    "interpreted": ([ktr.csv_input("orders.csv", ORDERS), ktr.keep("quantity", ">", "Integer", 40), script("""
        var order = {mode: upper(mode), item: sku.substring(4), units: quantity}
        var json = JSON.stringify(order)
        """, text("json"))], [integer("id"), text("json")]),
    "formula": ([ktr.csv_input("orders.csv", ORDERS), {"name": "Compute", "type": "Formula", "formula": [
        {"field_name": name, "value_type": kind, "formula_string": formula} for name, kind, formula in [
            ("net", "Number", "INT([price] * [quantity] * (1 - [discount]) * 100 + 0.5) / 100"),
            ("unit", "Integer", "[net] / [quantity]"),
            ("band", "String", 'IF([net] > 20000; "high"; IF([net] > 5000; "mid"; "low"))'),
            ("label", "String", 'UPPER([mode]) & "-" & YEAR([ordered])')]]}],
        [integer("id"), money("net"), integer("unit"), text("band"), text("label")]),
    "json": ([{"name": "Read", "type": "JsonInput", "file": ktr.file_list("orders.json"), "fields": {"field": [
        {"name": name, "path": "$[*]." + path, "type": kind} for name, kind, path in [
            ("id", "Integer", "id"), ("quantity", "Integer", "item.quantity"), ("price", "Number", "item.price"),
            ("note", "String", "note")]]}}, *LARGE_ORDERS], [integer("id"), money("gross"), text("note")]),
    "xml-attributes": ([ktr.xml_input("/m:network/m:station/m:reading[@kind='air']", [
        ("station", "String", "../@name"), ("day", "String", "@day"), ("value", "Integer", "@value")],
        file=ktr.file_list("readings.xml"), namespaceaware="Y")], [text("station"), text("day"), integer("value")]),
    "xml-in-field": ([ktr.csv_input("documents.txt", [text("xml")], header="N", separator="|", enclosure=""),
                      ktr.xml_input("/order", [("id", "Integer", "@id"), ("sku", "String", "item/sku"),
                                               ("quantity", "Integer", "item/quantity")],
                                    IsInFields="Y", XmlField="xml")],
                     [integer("id"), text("sku"), integer("quantity")]),
}


def transformations() -> dict[str, str]:
    made = {name: ktr.transformation(name, *steps, ktr.text_output(name, written))
            for name, (steps, written) in CHAINS.items()}
    made["merge-join"] = ktr.transformation(
        "merge-join", ktr.csv_input("orders.csv", ORDERS),
        ktr.csv_input("shipments.csv", [integer("order_id"), text("carrier"), day("shipped")], name="Shipments"),
        {"name": "Join", "type": "MergeJoin", "join_type": "INNER", "step1": "Read", "step2": "Shipments",
         "keys_1": {"key": "id"}, "keys_2": {"key": "order_id"}},
        ktr.text_output("merge-join", [integer("id"), text("sku"), text("carrier"), day("shipped")]),
        hops=[("Read", "Join"), ("Shipments", "Join"), ("Join", "Write")])
    return made
