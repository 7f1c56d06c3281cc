"""A typical use of each step type, or the reason why it has none."""
import dataclasses
from typing import Any, Optional

import ktr
from base_data import MODES, STATES, WORDS
from ktr import Tags
from shaped_workloads import day, integer, money, script, text
from step_data import FEW, MANY, SOME

LEFT_OUT = {
    "they need a database server (see `tools/bench/run databases`)":
        "ColumnExists CombinationLookup DBJoin DBLookup DBProc Delete DimensionLookup DynamicSQLRow ExecSQL ExecSQLRow "
        "GetTableNames InsertUpdate MySQLBulkLoader PGBulkLoader SynchronizeAfterMerge TableExists TableInput "
        "TableOutput Update",
    "they wait for a server or a process": "ExecProcess HTTP HTTPPOST Mail Rest WebServiceAvailable",
    "they are timed as parts of other workloads": "MappingInput MappingOutput RowsFromResult",
    "they are other names of timed steps": "Flatterner TextFileOutputLegacy",
    "they have only a few rows":
        "DataGrid FilesFromResult GetSubFolders Injector MetaInject SetVariable StepsMetrics",
    "it only waits": "Delay",
    "it is not supported": "UserDefinedJavaClass",
}

ORDERS = [integer("id"), integer("batch"), integer("customer"), day("ordered"), text("status"), text("mode"),
          text("sku"), integer("quantity"), money("price"), money("discount"), text("note"), text("email"),
          text("card")]
# The fields that most readers, writers and holders of rows carry.
CARRIED = [integer("id"), text("sku"), money("price"), text("note")]
CARRY = "id sku price note"


@dataclasses.dataclass
class Workload:
    """The last of the steps is the timed one. It is followed by a step that writes the fields in `written`."""
    written: str
    steps: list[Tags]
    rows: int = MANY
    # By default the steps form a chain.
    hops: Optional[list[tuple[str, str]]] = None
    # The workload that writes this one's input.
    after: Optional[str] = None

    def transformation(self) -> str:
        write = ktr.text_output("rows", []) | {"fields": each("name", *self.written.split())}
        hops = self.hops and [*self.hops, (self.steps[-1]["name"], "Write")]
        return ktr.transformation("step", *self.steps, write, hops=hops, connection={
            "name": "db", "type": "POSTGRESQL", "access": "Native", "database": "unused"})


def table(tags: str, *rows: Any) -> list[Tags]:
    """A row is a tuple, or the words of a string."""
    return [dict(zip(tags.split(), row.split() if isinstance(row, str) else row)) for row in rows]


def each(tags: str, *rows: Any) -> Tags:
    return {"field": table(tags, *rows)}


def step(kind: str, name: str = "Step", **tags: Any) -> Tags:
    return {"name": name, "type": kind} | tags


def read(name: str = "Read", rows: int = MANY) -> Tags:
    return ktr.csv_input(f"orders-{rows}.csv", ORDERS, name)


def on_orders(kind: str, written: str, *before: Tags, rows: int = MANY, **tags: Any) -> Workload:
    return Workload(written, [read(rows=rows), *before, step(kind, **tags)], rows)


def source(kind: str, written: str, rows: int = MANY, after: Optional[str] = None, **tags: Any) -> Workload:
    return Workload(written, [step(kind, **tags)], rows, after=after)


def joining(kind: str, written: str, a: Tags, b: Tags, rows: int = MANY, **tags: Any) -> Workload:
    return Workload(written, [a, b, step(kind, **tags)], rows, [(a["name"], "Step"), (b["name"], "Step")])


def routing(kind: str, **tags: Any) -> Workload:
    """Its targets are A and B."""
    return Workload("id", [read(), step(kind, **tags), *(step("Dummy", name) for name in "ABC")],
                    hops=[("Read", "Step"), ("Step", "A"), ("Step", "B"), ("A", "C"), ("B", "C")])


def on_files(kind: str, written: str, **tags: Any) -> Workload:
    """Each row has the `filename` of a small file, and a `target` for it."""
    target = step("Formula", "Name", formula=table("field_name value_type formula_string", (
        "target", "String", '[folder] & "/" & [short_filename]')))
    folder = step("GetVariable", "Folder", fields=each("name variable type", "folder ${OUT} String"))
    return Workload(written, [step("GetFileNames", "List", **FILES), folder, target, step(kind, **tags)], FEW)


def output(extension: str, **tags: Any) -> Tags:
    return {"name": "${OUT}/orders", "extention": extension} | tags


def calculations(*rows: Any) -> list[Tags]:
    return table("field_name value_type calc_type field_a field_b", *rows)


def formulas(*rows: Any) -> list[Tags]:
    return table("field_name value_type formula_string", *rows)


def informed_by(name: str) -> Tags:
    return {"from": name}


def called(file: str) -> Tags:
    return {"specification_method": "filename", "filename": "${Internal.Entry.Current.Directory}/" + file}


FILES: Tags = {"file": ktr.file_list("files", r".*\.txt"), "filter": {"filterfiletype": "all_files"}}
TWICE = read(), read("Again")
CUSTOMERS = ktr.csv_input("customers.csv", [integer("customer_id"), text("name"), text("city")], "Customers")
WORD_LIST = step("DataGrid", "Words", fields=each("name type", "word String"), data={"line": table("item", *WORDS)})
FRAGMENT: Tags = {"valueName": "xml", "xml_repeat_element": "Row", "encoding": "UTF-8", "file": {"omitXMLheader": "Y"},
                  "fields": ktr.fields([integer("id"), text("sku"), text("note")])}
AS_XML = step("AddXML", "Encode", **FRAGMENT)
TOTALS = each("aggregate subject type", "total price SUM", "orders id COUNT_ALL", "latest ordered MAX")
MAIN_PATH = {"mapping": {"main_path": "Y"}}
MAPPING: Tags = called("mapped.ktr") | {"mappings": {"input": MAIN_PATH, "output": MAIN_PATH}}

CALLED_FILES = {
    "mapped.ktr": ktr.transformation("mapped", step("MappingInput", "In", fields={"select_unspecified": "Y"}),
                                     ktr.multiply("gross", "price", "quantity"), step("MappingOutput", "Out")),
    "each.ktr": ktr.transformation("each", step("RowsFromResult", "In", fields=ktr.fields(ORDERS)),
                                   ktr.multiply("gross", "price", "quantity"), step("RowsToResult", "Out")),
    "each.kjb": ktr.job("each", ktr.run_entry("each")),
}

# A name is a step type, and after a space what sets one of its uses apart.
WORKLOADS: dict[str, Workload] = {
    "Dummy": on_orders("Dummy", "id"),

    # Readers
    "CsvInput": Workload(CARRY, [read()]),
    "TextFileInput": Workload(CARRY, [ktr.text_input(f"orders-{MANY}.csv", ORDERS)]),
    "ParallelGzipCsvInput": Workload(CARRY, [ktr.csv_input("orders.csv.gz", ORDERS, type="ParallelGzipCsvInput")]),
    "FixedInput": source(
        "FixedInput", "id ordered sku price", filename="${DATA}/orders.txt", line_width=38, line_feed="Y",
        file_type="UNIX", encoding="UTF-8", fields=each(
            "name type width trim_type format", "id Integer 8 both", "ordered Date 10 none yyyy-MM-dd",
            "sku String 12 right", "price Number 8 both 0.00")),
    "CubeInput": source("CubeInput", CARRY, after="CubeOutput", file={"name": "${OUT}/orders.cube"}),
    "ExcelInput xlsx": source(
        "ExcelInput", CARRY, SOME, "TypeExitExcelWriterStep", header="Y", spreadsheet_type="POI",
        file={"name": "${OUT}/orders.xlsx"}, fields=ktr.fields(CARRIED)),
    "ExcelInput xls": source(
        "ExcelInput", CARRY, SOME, "ExcelOutput", header="Y", spreadsheet_type="JXL",
        file={"name": "${OUT}/orders.xls"}, fields=ktr.fields(CARRIED)),
    "JsonInput": source(
        "JsonInput", CARRY, after="JsonOutput", file={"name": "${OUT}/orders.json"},
        fields=each("name type path", *((name, kind, f"$.data[*].{name}") for name, kind, _ in CARRIED))),
    "getXMLData": Workload(CARRY, [ktr.xml_input("/Rows/Row", [(name, kind, name) for name, kind, _ in CARRIED],
                                                 file={"name": "${OUT}/orders.xml"})], after="XMLOutput"),
    "XMLInput": source(
        "XMLInput", CARRY, SOME, file=ktr.file_list("orders.xml"),
        positions={"position": ["Rows", "Row"]}, fields=each(
            "name type positions", *((name, kind, {"position": f"E={name}/1"}) for name, kind, _ in CARRIED))),
    "XMLInputStream": source(
        "XMLInputStream", "xml_path xml_data_value", after="XMLOutput", filename="${OUT}/orders.xml", rowLimit=MANY,
        enableTrim="Y", includeXmlPathField="Y", includeXmlDataValueField="Y"),
    "YamlInput": source("YamlInput", "id sku note", SOME, file=ktr.file_list("orders.yaml"),
                        fields=each("name path type", "id id Integer", "sku sku String", "note note String")),
    "XBaseInput": source("XBaseInput", CARRY, file_dbf="${DATA}/orders.dbf", charset_name="ISO-8859-1"),
    "PropertyInput": source(
        "PropertyInput", "key value", SOME, "PropertyOutput", file_type="property",
        file={"name": "${OUT}/orders.properties"}, fields=each("name column type", "key key String",
                                                               "value value String")),
    "GetFilesRowsCount": source("GetFilesRowsCount", "rows", rowseparator_format="LINEFEED",
                                rows_count_fieldname="rows", file=ktr.file_list(f"orders-{MANY}.csv")),
    "RowGenerator": source("RowGenerator", "a b", limit=MANY, fields=each("name type nullif", "a String text",
                                                                          "b Integer 7")),
    "RandomCCNumberGenerator": source("RandomCCNumberGenerator", "card", cardNumberFieldName="card",
                                      fields=each("cctype cclen ccsize", f"Visa 16 {MANY}")),

    # Writers
    "TextFileOutput": on_orders("TextFileOutput", "id", separator=";", enclosure='"', header="Y", format="DOS",
                                encoding="UTF-8", file=output("txt"), fields=ktr.fields(CARRIED)),
    "CubeOutput": on_orders("CubeOutput", "id", step("SelectValues", "Pick", fields=ktr.fields(CARRIED)),
                            file={"name": "${OUT}/orders.cube"}),
    "ExcelOutput": on_orders("ExcelOutput", "id", rows=SOME, header="Y", file=output("xls"),
                             fields=ktr.fields(CARRIED)),
    "TypeExitExcelWriterStep": on_orders(
        "TypeExitExcelWriterStep", "id", rows=SOME, header="Y", fields=ktr.fields(CARRIED),
        file=output("xlsx", sheetname="Orders", if_file_exists="new")),
    "JsonOutput": on_orders(
        "JsonOutput", "id", operation_type="writetofile", jsonBloc="data", nrRowsInBloc=0, encoding="UTF-8",
        file=output("json"), fields=each("name element", *((name, name) for name, _, _ in CARRIED))),
    "XMLOutput": on_orders("XMLOutput", "id", encoding="UTF-8", xml_main_element="Rows", xml_repeat_element="Row",
                           file=output("xml"), fields=ktr.fields(CARRIED)),
    "PropertyOutput": on_orders("PropertyOutput", "id", rows=SOME, keyfield="card", valuefield="note",
                                file=output("properties")),
    "SQLFileOutput": on_orders("SQLFileOutput", "id", step("SelectValues", "Pick", fields=ktr.fields(CARRIED)),
                               connection="db", table="orders", file=output("sql")),
    "WriteToLog": on_orders("WriteToLog", "id", loglevel="log_level_basic", displayHeader="Y",
                            fields=each("name", *CARRY.split())),
    "RowsToResult": on_orders("RowsToResult", "id"),

    # Files
    "GetFileNames": source("GetFileNames", "filename size lastmodifiedtime", FEW, **FILES),
    "FileExists": on_files("FileExists", "found", filenamefield="filename", resultfieldname="found"),
    "FileLocked": on_files("FileLocked", "locked", filenamefield="filename", resultfieldname="locked"),
    "LoadFileInput": on_files("LoadFileInput", "content", IsInFields="Y", DynamicFilenameField="filename",
                              fields=each("name element_type type", "content content String")),
    "ProcessFiles": on_files("ProcessFiles", "target", sourcefilenamefield="filename", targetfilenamefield="target",
                             operation_type="copy", overwritetargetfile="Y"),
    "ChangeFileEncoding": on_files("ChangeFileEncoding", "target", filenamefield="filename", sourceencoding="UTF-8",
                                   targetfilenamefield="target", targetencoding="ISO-8859-1"),
    "FilesToResult": on_files("FilesToResult", "filename", filename_field="filename"),
    "ZipFile": on_files("ZipFile", "target", sourcefilenamefield="filename", targetfilenamefield="target"),

    # Values
    "SelectValues": on_orders("SelectValues", "key ordered price card", fields={"meta": table(
        "name rename type conversion_mask", "id key String 0", "ordered ordered String dd/MM/yyyy",
        "price price String #,##0.00", "card card Integer #")}),
    "SelectValues BigNumber": on_orders("SelectValues", "price card", fields={"meta": table(
        "name type", "price BigNumber", "card BigNumber")}),
    "Calculator": on_orders("Calculator", "gross rounded year due", calculation=calculations(
        "gross Number MULTIPLY price quantity", "rounded Number ROUND_1 gross", "year Integer YEAR_OF_DATE ordered",
        "due Date ADD_DAYS ordered quantity")),
    "Calculator text": on_orders("Calculator", "both upper plain", calculation=calculations(
        "both String ADD mode sku", "upper String UPPER_CASE note", "plain String REMOVE_CRLF note")),
    "Calculator BigNumber": on_orders("Calculator", "gross", step("SelectValues", "Convert", fields={"meta": table(
        "name type", "price BigNumber", "quantity BigNumber")}), calculation=calculations(
        "gross BigNumber MULTIPLY price quantity")),
    "Constant": on_orders("Constant", "id a b", fields=each("name type nullif", "a String text", "b Integer 7")),
    "GetVariable": on_orders("GetVariable", "id a", fields=each("name variable type", "a ${OUT} String")),
    "SystemInfo": on_orders("SystemInfo", "id now", fields=each("name type", ("now", "system date (variable)"))),
    "Sequence": on_orders("Sequence", "n", valuename="n", use_counter="Y", start_at=1, increment_by=1, max_value=10**9),
    "RandomValue": on_orders("RandomValue", "n uuid", fields=each("name type", ("n", "random integer"),
                                                                  ("uuid", "random uuid4"))),
    "IfNull": on_orders("IfNull", "discount", selectFields="Y", fields=each("name value", "discount 0")),
    "NullIf": on_orders("NullIf", "mode", fields=each("name value", "mode post")),
    "SetValueConstant": on_orders("SetValueConstant", "id mode", fields=each("name value", "mode post")),
    "SetValueField": on_orders("SetValueField", "mode", fields=each("name replaceby", "mode status")),
    "ValueMapper": on_orders("ValueMapper", "code", field_to_use="mode", target_field="code", non_match_default="?",
                             fields=each("source_value target_value", *((word, word[:2]) for word in MODES + WORDS))),
    "NumberRange": on_orders("NumberRange", "band", inputField="price", outputField="band", fallBackValue="high",
                             rules={"rule": table("lower_bound upper_bound value", "0 200 low", "200 600 mid")}),
    "Formula": on_orders("Formula", "net label", formula=formulas(
        ("net", "Number", "IF([quantity] > 25; [price] * 0.9; [price])"),
        ("label", "String", 'UPPER([mode]) & "-" & YEAR([ordered])'))),
    "Janino": on_orders("Janino", "net label", formula=formulas(
        ("net", "Number", "quantity > 25 ? price * 0.9 : price"),
        ("label", "String", 'mode.toUpperCase() + "-" + sku.substring(4)'))),
    "ScriptValueMod": Workload("net label month", [read(), script(
        'var net = quantity > 25 ? price * 0.9 : price, label = mode.toUpperCase() + "-" + sku.substring(4)\n'
        'var month = date2str(ordered, "yyyyMM")', money("net"), text("label"), text("month"))]),

    # Text
    "StringOperations": on_orders("StringOperations", "note sku email", fields=each(
        "in_stream_name trim_type lower_upper init_cap digits", "note both upper no none", "sku none none no only",
        "email none none yes none")),
    "StringCut": on_orders("StringCut", "a b", fields=each("in_stream_name out_stream_name cut_from cut_to",
                                                           "sku a 4 8", "note b 0 10")),
    "ReplaceString": on_orders("ReplaceString", "note sku", fields=each(
        "in_stream_name use_regex case_sensitive replace_string replace_by_string", "note no no amber gold",
        "sku no no - _")),
    "ReplaceString regex": on_orders("ReplaceString", "note sku", fields=each(
        "in_stream_name use_regex case_sensitive replace_string replace_by_string", r"note yes no \s+ _",
        "sku yes no [^0-9]")),
    "RegexEval": on_orders("RegexEval", "matched user host", script=r"(.+)@(.+)\.\w+", matcher="email",
                           resultfieldname="matched", allowcapturegroups="Y",
                           fields=ktr.fields([text("user"), text("host")])),
    "FieldSplitter": on_orders("FieldSplitter", "a b c", splitfield="note", delimiter=" ",
                               fields=ktr.fields([text("a"), text("b"), text("c")])),
    "SplitFieldToRows3": on_orders("SplitFieldToRows3", "id word", splitfield="note", delimiter=" ", newfield="word"),
    "ConcatFields": on_orders("ConcatFields", "all", separator="/", fields=ktr.fields(CARRIED),
                              ConcatFields={"targetFieldName": "all"}),
    **{f"CheckSum {kind}": on_orders("CheckSum", "sum", checksumtype=kind, resultfieldName="sum", compatibilityMode="N",
                                     resultType="hexadecimal", fields=each("name", "sku", "note"))
       for kind in ("CRC32", "MD5", "SHA-256")},
    "CreditCardValidator": on_orders("CreditCardValidator", "valid brand", fieldname="card", resultfieldname="valid",
                                     cardtype="brand"),
    "MailValidator": on_orders("MailValidator", "valid", emailfield="email", resultfieldname="valid"),
    "Validator": on_orders("Validator", "id", validator_field=[
        {"name": "quantity", "data_type": "Integer", "min_value": 1, "max_value": 50},
        {"name": "status", "data_type": "String", "allowed_value": {"value": STATES}},
        {"name": "sku", "data_type": "String", "regular_expression": r"sku-\d+", "max_length": 20}]),
    "AddXML": on_orders("AddXML", "xml", **FRAGMENT),
    "XSDValidator": on_orders("XSDValidator", "valid", AS_XML, rows=SOME, xmlstream="xml", xsdsource="filename",
                              xdsfilename="${DATA}/row.xsd", resultfieldname="valid"),
    "XSLT": on_orders("XSLT", "result", AS_XML, rows=SOME, fieldname="xml", xslfilename="${DATA}/row.xsl",
                      resultfieldname="result"),
    "TypeExitEdi2XmlStep": Workload("xml", [
        ktr.csv_input("messages.txt", [text("edi")], header="N", separator="|"),
        step("TypeExitEdi2XmlStep", inputfield="edi", outputfield="xml")], SOME),

    # Flow
    "FilterRows": routing("FilterRows", send_true_to="A", send_false_to="B", compare={"condition": {"conditions": {
        "condition": [ktr.keep("quantity", ">", "Integer", 10)["compare"]["condition"],
                      ktr.keep("status", "=", "String", "paid")["compare"]["condition"] | {"operator": "AND"}]}}}),
    "FilterRows like": Workload("id", [read(), ktr.keep("note", "LIKE", "String", "%a?ber%a")]),
    "JavaFilter": routing("JavaFilter", send_true_to="A", send_false_to="B",
                          condition='quantity > 10 && note.contains("amber")'),
    "SwitchCase": routing("SwitchCase", fieldname="mode", case_value_type="String", default_target_step="B",
                          cases={"case": table("value target_step", "air A", "rail B", "road A", "courier A")}),
    "Abort": on_orders("Abort", "id", row_threshold=MANY),
    "BlockingStep": on_orders("BlockingStep", CARRY, pass_all_rows="Y"),
    "BlockUntilStepsFinish": joining("BlockUntilStepsFinish", CARRY, *TWICE, 2 * MANY,
                                     steps={"step": {"name": "Again", "CopyNr": 0}}),
    "Append": joining("Append", "id", *TWICE, 2 * MANY, head_name="Again", tail_name="Read"),
    "PrioritizeStreams": joining("PrioritizeStreams", "id", *TWICE, 2 * MANY,
                                 steps={"step": table("name", "Again", "Read")}),
    "CloneRow": on_orders("CloneRow", "id n", nrclones=1, addclonenum="Y", clonenumfield="n"),
    "DetectEmptyStream": Workload("id", [read(), ktr.keep("quantity", ">", "Integer", 50), step("DetectEmptyStream")]),
    "DetectLastRow": on_orders("DetectLastRow", "id last", resultfieldname="last"),
    "SampleRows": on_orders("SampleRows", "id", linesrange=f"1..{MANY // 2}"),
    "ReservoirSampling": on_orders("ReservoirSampling", CARRY, reservoir_sampling={"sample_size": 1000, "seed": 1}),
    "StepMetastructure": on_orders("StepMetastructure", "Fieldname rows", outputRowcount="Y", rowcountField="rows"),
    "Mapping": on_orders("Mapping", "gross", **MAPPING),
    "SimpleMapping": on_orders("SimpleMapping", "gross", **MAPPING),
    "TransExecutor": Workload("gross", [read(rows=SOME), step(
        "TransExecutor", group_size=1, result_rows_target_step="Write", **called("each.ktr"),
        result_rows_field=ktr.fields([*ORDERS, money("gross")])["field"])], SOME),
    "JobExecutor": on_orders("JobExecutor", "ok", rows=SOME, group_size=1, execution_result_target_step="Write",
                             execution_result_field="ok", **called("each.kjb")),

    # Groups
    "SortRows": on_orders("SortRows", CARRY, fields=each("name ascending case_sensitive", "note Y N", "price N N")),
    "GroupBy": on_orders("GroupBy", "batch total orders latest", group=each("name", "batch"), fields=TOTALS),
    "GroupBy all rows": on_orders("GroupBy", "id total modes n", all_rows="Y", add_linenr="Y", linenr_fieldname="n",
                                  group=each("name", "batch"), fields=each(
                                      "aggregate subject type", "total price SUM", "modes mode CONCAT_COMMA")),
    "MemoryGroupBy": on_orders("MemoryGroupBy", "customer total orders latest", group=each("name", "customer"),
                               fields=TOTALS),
    "MemoryGroupBy distinct": on_orders("MemoryGroupBy", "mode buyers middle", group=each("name", "mode"), fields=each(
        "aggregate subject type", "buyers customer COUNT_DISTINCT", "middle price MEDIAN")),
    "AggregateRows": on_orders("AggregateRows", "total most", fields=each("name rename type", "price total SUM",
                                                                          "quantity most MAX")),
    "UnivariateStats": on_orders("UnivariateStats", "price(mean) price(median)", univariate_stats={
        "source_field_name": "price", "mean": "Y", "median": "Y", "percentile": -1}),
    "Unique": on_orders("Unique", CARRY, fields=each("name", "batch", "status")),
    "UniqueRowsByHashSet": on_orders("UniqueRowsByHashSet", "id", fields=each("name", "customer", "mode")),
    "AnalyticQuery": on_orders("AnalyticQuery", "before next", group=each("name", "batch"), fields=each(
        "aggregate subject type valuefield", "before price LAG 1", "next sku LEAD 1")),
    "GetPreviousRowField": on_orders("GetPreviousRowField", "before",
                                     fields=each("in_stream_name out_stream_name", "sku before")),
    "FieldsChangeSequence": on_orders("FieldsChangeSequence", "n", start=1, increment=1, resultfieldName="n",
                                      fields=each("name", "batch")),
    "Denormaliser": on_orders("Denormaliser", " ".join(["batch", *STATES]), key_field="status",
                              group=each("name", "batch"), fields=each(
                                  "field_name key_value target_name target_type",
                                  *(("price", state, state, "Number") for state in STATES))),
    "Normaliser": on_orders("Normaliser", "id kind value", typefield="kind", fields=each(
        "name value norm", "status S value", "mode M value", "sku K value")),
    "Flattener": on_orders("Flattener", "id a b", field_name="sku", fields=each("name", "a", "b")),
    "ClosureGenerator": on_orders(
        "ClosureGenerator", "parent id distance", step("Formula", "Tree", formula=formulas(
            ("parent", "Integer", "INT([id] / 30)"))), parent_id_field="parent", child_id_field="id",
        distance_field="distance", is_root_zero="Y"),

    # Joins
    "StreamLookup": joining("StreamLookup", "name city", read(), CUSTOMERS, **informed_by("Customers"), lookup={
        "key": {"name": "customer", "field": "customer_id"},
        "value": table("name rename type", "name name String", "city city String")}),
    "MergeJoin": joining("MergeJoin", "id sku note_1", *TWICE, 2 * MANY, join_type="LEFT OUTER", step1="Read",
                         step2="Again", keys_1={"key": "id"}, keys_2={"key": "batch"}),
    "MultiwayMergeJoin": joining("MultiwayMergeJoin", "id sku note_1", *TWICE, 2 * MANY, join_type="INNER",
                                 step0="Read", step1="Again", number_input=2, keys={"key": ["id", "batch"]}),
    "MergeRows": joining("MergeRows", "id flag", *TWICE, 2 * MANY, reference="Read", compare="Again", flag_field="flag",
                         keys={"key": "id"}, values={"value": ["sku", "price", "note"]}),
    "SortedMerge": joining("SortedMerge", CARRY, *TWICE, 2 * MANY, fields=each("name ascending", "id Y")),
    "JoinRows": joining("JoinRows", "id sku word", read(), WORD_LIST | {"data": {"line": {"item": "only"}}},
                        main="Read"),
    **{f"FuzzyMatch {measure}": joining("FuzzyMatch", "match score", read(rows=SOME), WORD_LIST, SOME,
                                        **informed_by("Words"), lookupfield="word", mainstreamfield="email",
                                        outputmatchfield="match", outputvaluefield="score", algorithm=measure,
                                        closervalue="Y", maximalValue=30)
       for measure in ("levenshtein", "jarowinkler")},
    "XMLJoin": Workload("document", [
        step("RowGenerator", "Target", limit=1, fields=each("name type nullif", "root String <Rows/>")),
        read(rows=SOME), AS_XML, step("XMLJoin", valueXMLfield="document", targetXMLstep="Target", encoding="UTF-8",
                                      targetXMLfield="root", sourceXMLstep="Encode", sourceXMLfield="xml",
                                      targetXPath="/Rows")],
        SOME, [("Target", "Step"), ("Read", "Encode"), ("Encode", "Step")]),
}
