"""What passes between a job and the files that it runs, both compiled when reached and built beforehand."""

import subprocess
from pathlib import Path

from jobs import fails, fields, grid, holds, rows, run, succeeds, transformation, write, xml


def sub_job(name, *entries, **job):
    drawn = [{"name": "start", "type": "SPECIAL", "start": True}]
    drawn += [{"name": f"entry{number}", **entry} for number, (_, entry) in enumerate(entries)]
    hops = [{"from": a["name"], "to": b["name"], "unconditional": True} for a, b in zip(drawn, drawn[1:])]
    write({f"{name}.kjb": xml({"job": {"name": name, "entries": {"entry": drawn}, "hops": {"hop": hops}, **job}})})
    return {"filename": f"{name}.kjb"}


def declared(**defaults):
    return {"parameter": [{"name": name, "default_value": value} for name, value in defaults.items()]}


def sets(name, value, scope):
    return succeeds("SET_VARIABLES",
                    fields=fields({"variable_name": name, "variable_value": value, "variable_type": scope}))


def notes(text):
    return succeeds("WRITE_TO_FILE", filename="notes", appendFile=True, content=f"{text}\n", encoding="UTF-8")


def noting(name, text):
    return transformation(
        name,
        {"name": "get", "type": "GetVariable", "fields": fields({"name": "a", "variable": text, "type": "String"})},
        {"name": "write", "type": "TextFileOutput", "header": False, "format": "UNIX", "separator": ";",
         "fields": fields({"name": "a"}), "file": {"name": "notes", "append": True}})


def executor(kind, file):
    return {"name": kind, "type": kind, "group_size": 1, **file}


write({"utf8.properties": "NEW=Zürich\n", "latin1.properties": "OLD=Zürich\n".encode("latin-1")})
child = sub_job("child", notes("${GIVEN} ${KEPT}"), parameters=declared(GIVEN="child's", KEPT="child's"))
FROM_FIELD = {"name": "GIVEN", "stream_name": "a", "value": "fixed"}
setter = sub_job("setter", sets("WIDE", "wide", "JVM"), sets("OWN", "inner", "JVM"), sets("ROOT", "root", "ROOT_JOB"))
emptying = sub_job("emptying", rows("a"))
reader = noting("reader", "${WIDE} ${OWN} ${ROOT}")
options = ["-param:GIVEN=given"]
log = run(
    succeeds("SET_VARIABLES", filename="utf8.properties"), succeeds("SET_VARIABLES", filename="latin1.properties"),
    notes("${NEW} ${OLD}"),
    succeeds("JOB", **child, parameters={"pass_all_parameters": False}),
    succeeds("JOB", **child, parameters={"pass_all_parameters": False}, params_from_previous=True),
    rows("a", ["field"], [""]),
    succeeds("JOB", **emptying), holds("rows.length == 2"),
    succeeds("JOB", **child, exec_per_row=True, parameters={"pass_all_parameters": False, "parameter": FROM_FIELD}),
    succeeds("TRANS", **noting("fieldless", "<${GIVEN}>"),
             parameters={"parameter": {"name": "GIVEN", "stream_name": "a"}}),
    sets("OWN", "outer", "Valid in the current job"),
    succeeds("TRANS", **transformation("executes", grid("a", ["1"]), executor("JobExecutor", setter))),
    succeeds("TRANS", **reader, run_configuration="Pentaho local", slave_server_name="former"),
    succeeds("TRANS", specification_method="rep_ref", trans_object_id=7, transname="reader", directory="/",
             run_configuration="Nightly"),
    succeeds("JOB", **sub_job("narrow", sets("NARROW", "1", "Valid in the current job"))),
    fails("SIMPLE_EVAL", valuetype="variable", variablename="NARROW", successwhenvarset=True),
    options=options, parameters=declared(GIVEN="parent's", KEPT="parent's"))
assert "the run configuration 'Nightly' is not read" in log and "'Pentaho local'" not in log, log
EXPECTED = ["Zürich Zürich", "child's child's", "given child's", "field child's", "child's child's", "<>",
            "wide outer ${ROOT}", "wide outer ${ROOT}"]
assert Path("notes").read_text().splitlines() == EXPECTED, Path("notes").read_text()
Path("notes").unlink()
subprocess.run(["ktrc", "build", "main.kjb", "-o", "main"], check=True)
subprocess.run(["./main", *options])
assert Path("notes").read_text().splitlines() == EXPECTED, Path("notes").read_text()

# An entry that is retried does not pile up its messages.
write({"retries.kjb": xml({"job": {"name": "retries", "entries": {"entry": [
    {"name": "start", "type": "SPECIAL", "start": True},
    {"name": "try", "type": "SET_VARIABLES", "filename": "absent/" * 500},
    {"name": "again", "type": "EVAL", "script": "nr < 40"}]}, "hops": {"hop": [
        {"from": "start", "to": "try", "unconditional": True}, {"from": "try", "to": "again", "evaluation": False},
        {"from": "again", "to": "try", "evaluation": True}]}}})})
run(fails("JOB", filename="retries.kjb"),
    holds("var size = String(previous_result.getLogText()).length; size > 0 && size < 30000"))
