"""Logging tables, made as the manual says. Usage: logging_tables.py postgresql|mariadb|sqlite MANUAL [CHECK...]."""

import contextlib
import json
import os
import sqlite3
import subprocess
import sys
from datetime import datetime, timezone
from pathlib import Path

import ktr
from servers import PASSWORD, MariaDb, Postgres

PRODUCT = sys.argv[1]
TIME = "DATETIME" if PRODUCT == "mariadb" else "TIMESTAMP"
SCRIPT = Path(sys.argv[2]).read_text().split("```")[1].removeprefix("sql").rstrip(";\n")
if PRODUCT == "mariadb":
    SCRIPT = SCRIPT.replace("TIMESTAMP", TIME).replace('"', "")
TABLES = ("trans_log", "job_log", "step_log", "entry_log", "channel_log")
K = [("k", "Integer", "0")]
COPY = (ktr.csv_input("rows.csv", K), ktr.keep("k", ">", "Integer", 1), ktr.text_output("out", K))
FACTS = ("batch ID", "job batch ID", "start date range", "end date range")
INFO = {"name": "Info", "type": "SystemInfo", "fields": {"field": [{"name": fact, "type": fact} for fact in FACTS]}}
END = {"name": "End", "type": "Dummy"}
EARLIEST = "1899-12-31T23:00:00.000Z"


class Sqlite(contextlib.nullcontext):
    def __enter__(self):
        return self

    def sql(self, statements):
        with contextlib.closing(sqlite3.connect("log.db", isolation_level=None, timeout=30)) as file:
            file.execute("PRAGMA synchronous = OFF")
            return [[str(cell) for cell in row] for one in statements.split(";") for row in file.execute(one)]

    def connection(self):
        return {"name": "db", "type": "SQLITE", "database": "log.db?synchronous=OFF&busy_timeout=30000"}

    def environment(self):
        return os.environ


def table(name, *fields, **tags):
    return {"connection": "db", "table": name, "field": list(fields)} | tags


def field(identifier, name=None, enabled="Y", **tags):
    return {"id": identifier, "name": name or identifier, "enabled": enabled} | tags


def write(name, steps, log, connection=None, **info):
    Path(f"{name}.ktr").write_text(ktr.transformation(name, *steps, connection=connection or server.connection(),
                                                      info={"name": name, "log": log} | info))


def start(*command):
    return subprocess.Popen([*command, "-DDATA=.", "-DOUT=."], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                            text=True, env=server.environment())


def call(*command, code=0):
    with start(*command) as process:
        said = process.communicate(timeout=120)[0]
    assert process.returncode == code, (process.returncode, said)
    return said


def run(file, *words, code=0):
    return call("ktrc", "run", file, *words, code=code)


def expect(query, *rows):
    found = server.sql(query)
    assert found == [[str(cell) for cell in row] for row in rows], (query, found)


def instant(day):
    return int(datetime.fromisoformat(day).replace(tzinfo=timezone.utc).timestamp() * 1000) if PRODUCT == "sqlite" \
        else f"'{day}'"


def facts():
    run("main.ktr", "--tap", "Info", "tap.jsonl")
    return json.loads(Path("tap.jsonl").read_text().split("\n")[1])


def check_transformation():
    runs = table("trans_log", field("LINES_INPUT", subject="Read"), field("LINES_WRITTEN", subject="keep"),
                 field("CLIENT"), size_limit_lines=1)
    write("it's", COPY, {"trans-log-table": runs, "step-log-table": table("step_log", field("LOG_FIELD"))},
          unique_connections="Y")
    assert run("it's.ktr") == ""
    Path("rows.csv").write_text("k\nx\n")
    run("it's.ktr", code=1)
    expect("SELECT ID_BATCH, TRANSNAME, STATUS, ERRORS, CLIENT FROM trans_log ORDER BY 1",
           [1, "it's", "end", 0, "PAN"], [2, "it's", "stop", 1, "PAN"])
    expect("SELECT LINES_INPUT, LINES_WRITTEN, LINES_READ FROM trans_log WHERE ID_BATCH = 1", [4, 2, 0])
    expect("SELECT ID_BATCH FROM trans_log WHERE LOG_FIELD LIKE '%Write.0 - Fin%END_' AND LOG_FIELD NOT LIKE '%Keep%'",
           [1])
    expect("SELECT STEPNAME, LINES_INPUT, LINES_READ, LINES_WRITTEN, LINES_OUTPUT FROM step_log WHERE ID_BATCH = 1"
           " ORDER BY 1", ["Keep", 0, 3, 2, 0], ["Read", 4, 0, 3, 0], ["Write", 0, 2, 2, 3])
    expect("SELECT STEPNAME, ERRORS FROM step_log WHERE LOG_FIELD LIKE '%rows.csv:2%'", ["Read", 1])


def check_date_range():
    server.sql(f"CREATE TABLE sales (sold {TIME}); INSERT INTO sales VALUES ({instant('2020-01-10')});"
               f"CREATE TABLE rates (changed {TIME}); INSERT INTO rates VALUES ({instant('2019-01-01')})")
    write("main", (INFO, END), {"trans-log-table": table("trans_log")},
          maxdate={"connection": "db", "table": "sales", "field": "sold", "offset": "-60.0", "maxdiff": "86400.0"},
          dependencies={"dependency": {"connection": "db", "table": "rates", "field": "changed"}})
    assert facts() == [1, 0, EARLIEST, "2020-01-09T23:59:00.000Z"]
    server.sql(f"INSERT INTO sales VALUES ({instant('2020-02-01')})")
    assert "2020/01/10 23:59" in call("ktrc", "preview", "main.ktr")
    assert facts() == [2, 0, "2020-01-09T23:59:00.000Z", "2020-01-10T23:59:00.000Z"]
    server.sql("UPDATE trans_log SET ERRORS = 1 WHERE ID_BATCH = 2")
    assert facts() == [3, 0, "2020-01-09T23:59:00.000Z", "2020-01-10T23:59:00.000Z"]
    server.sql(f"INSERT INTO rates VALUES ({instant('2020-01-01')})")
    assert facts() == [4, 0, EARLIEST, "2020-01-31T23:59:00.000Z"]


def check_own_columns_and_time_out():
    server.sql(f"CREATE TABLE own (who VARCHAR(9), state VARCHAR(9), seen {TIME}, said VARCHAR(90))")
    for name in ("main", "other"):
        server.sql(f"INSERT INTO own VALUES ('{name}', 'old', {instant('2020-01-01')}, NULL)")
    off = "ID_BATCH CHANNEL_ID LINES_READ LINES_WRITTEN LINES_UPDATED LINES_INPUT LINES_OUTPUT LINES_REJECTED ERRORS" \
          " STARTDATE ENDDATE DEPDATE REPLAYDATE"
    write("main", COPY, {"trans-log-table": table(
        "own", field("TRANSNAME", "who"), field("STATUS", "state"), field("LOGDATE", "seen"),
        field("LOG_FIELD", "said"), *(field(name, enabled="N") for name in off.split()), timeout_days="0.5")})
    run("main.ktr")
    expect("SELECT who, state FROM own ORDER BY 1, 2", ["main", "end"], ["main", "start"], ["other", "old"])


def check_flat_form():
    write("main", COPY, {"connection": "db", "table": "trans_log", "use_batchid": "Y", "read": "Keep"})
    run("main.ktr")
    expect("SELECT ID_BATCH, STATUS, LINES_READ FROM trans_log WHERE CHANNEL_ID IS NULL AND LOG_FIELD IS NULL",
           [1, "end", 3])


def check_job():
    """The tables come from variables. The job's own program has none under `ktrc run`, in the last run."""
    write("child", (INFO, {"name": "Load", "type": "TableOutput", "connection": "db", "table": "seen", "commit": 1,
                           "specify_fields": "Y",
                           "fields": {"field": {"column_name": "id", "stream_name": "job batch ID"}}}),
          {"trans-log-table": {"table": ""}})
    server.sql("CREATE TABLE seen (id INTEGER); INSERT INTO job_log (ID_JOB) VALUES (40)")
    Path("main.kjb").write_text(ktr.job(
        "main", ktr.run_entry("child"), {"name": "Absent", "type": "FILE_EXISTS", "filename": "absent"},
        {"name": "Never", "type": "SUCCESS"}, connection=server.connection(), pass_batchid="Y",
        **{"job-log-table": {"table": ""}}))
    words = [f"-DKETTLE_{kind}_LOG_{key}={value}"
             for kind, name in [("TRANS", "trans"), ("JOB", "job"), ("JOBENTRY", "entry"), ("CHANNEL", "channel")]
             for key, value in [("DB", "db"), ("TABLE", f"{name}_log")]]
    run("main.kjb", *words, code=1)
    expect("SELECT ID_JOB, STATUS, ERRORS FROM job_log WHERE LOG_FIELD LIKE '%Load.0 - Finished%'", [41, "end", 1])
    expect("SELECT ID_BATCH, STEPNAME, \"RESULT\" FROM entry_log WHERE STEPNAME <> 'Start' ORDER BY lower(STEPNAME)",
           [41, "Absent", "false"], [41, "child", "true"], [41, "Never", "false"])
    expect("SELECT c.OBJECT_NAME, c.LOGGING_OBJECT_TYPE, p.LOGGING_OBJECT_TYPE FROM channel_log c JOIN channel_log p ON"
           " c.PARENT_CHANNEL_ID = p.CHANNEL_ID JOIN job_log j ON j.CHANNEL_ID = c.ROOT_CHANNEL_ID"
           " ORDER BY 2, lower(c.OBJECT_NAME)",
           ["Absent", "JOBENTRY", "JOB"], ["child", "JOBENTRY", "JOB"], ["Start", "JOBENTRY", "JOB"],
           ["Info", "STEP", "TRANS"], ["Load", "STEP", "TRANS"], ["child", "TRANS", "JOBENTRY"])
    expect("SELECT c.ID_BATCH FROM channel_log c JOIN trans_log t ON t.CHANNEL_ID = c.CHANNEL_ID", [41])
    call("ktrc", "build", "main.kjb", *words)
    call("./main", code=1)
    assert PASSWORD.encode() not in Path("main").read_bytes()
    run("main.kjb", *words[:2], code=1)
    expect("SELECT id FROM seen ORDER BY 1", [0], [41], [42])
    expect("SELECT ID_BATCH, STATUS FROM trans_log ORDER BY 1", [1, "end"], [2, "end"], [3, "end"])


def check_mapping():
    write("inner", ({"name": "In", "type": "MappingInput", "fields": {"select_unspecified": "Y"}}, COPY[1],
                    {"name": "Out", "type": "MappingOutput"}),
          {"trans-log-table": table("trans_log", field("LINES_WRITTEN", subject="Keep")),
           "step-log-table": table("step_log")})
    write("main", (COPY[0], {"name": "Call", "type": "SimpleMapping", "filename": "inner.ktr"}, COPY[2]), {})
    run("main.ktr")
    expect("SELECT TRANSNAME, STATUS, LINES_WRITTEN FROM trans_log", ["inner", "end", 2])
    expect("SELECT TRANSNAME, LINES_READ FROM step_log WHERE STEPNAME IN ('Read', 'Keep')", ["inner", 3])


def check_injection():
    """Its metadata comes only from the run, but it is still one run."""
    Path("where.csv").write_text("file\nrows.csv\n")
    write("template", (ktr.csv_input("none.csv", K), END), {})
    inject = {"name": "Inject", "type": "MetaInject", "filename": "template.ktr", "source_step": "End",
              "mappings": {"mapping": {"target_step_name": "Read", "target_attribute_key": "FILENAME",
                                       "source_step": "Read", "source_field": "file"}},
              "source_output_fields": {"source_output_field": {"source_output_field_name": "k",
                                                               "source_output_field_type": "Integer"}}}
    write("main", (ktr.csv_input("where.csv", [("file", "String", "")]), inject, COPY[2]),
          {"trans-log-table": table("trans_log", field("LINES_READ", subject="Write"))})
    run("main.ktr")
    expect("SELECT STATUS, LINES_READ FROM trans_log", ["end", 3])


def check_aborted_job():
    """A job's date range starts where its last success ended."""
    server.sql(f"INSERT INTO job_log (ID_JOB, JOBNAME, STATUS, ERRORS, ENDDATE) VALUES (1, 'main', 'end', 0,"
               f" {instant('2021-03-04')})")
    since = INFO | {"fields": {"field": {"name": "since", "type": "job start date range"}}}
    write("child", (since, ktr.text_output("out", [("since", "Date", "yyyy-MM-dd")])), {})
    Path("main.kjb").write_text(ktr.job("main", ktr.run_entry("child"), {"name": "Abort", "type": "ABORT"},
                                        connection=server.connection(), **{"job-log-table": table("job_log")}))
    run("main.kjb", code=1)
    assert Path("out.csv").read_text() == "since\n2021-03-04\n"
    expect("SELECT STATUS, ERRORS FROM job_log WHERE ID_JOB = 2", ["stop", 1])


def check_dimension_from_start_of_range():
    server.sql(f"CREATE TABLE dim (tk INTEGER, version INTEGER, since {TIME}, till {TIME}, k INTEGER, v INTEGER)")
    fields = {"key": {"name": "k", "lookup": "k"}, "date": {"from": "since", "to": "till"},
              "field": {"name": "v", "lookup": "v", "update": "Insert"},
              "return": {"name": "tk", "creation_method": "tablemax", "version": "version"}}
    keep = {"name": "Keep", "type": "DimensionLookup", "connection": "db", "table": "dim", "update": "Y", "commit": 1,
            "fields": fields, "use_start_date_alternative": "Y", "start_date_alternative": "trans_start"}
    write("main", (ktr.csv_input("rows.csv", K + [("v", "Integer", "0")]), keep),
          {"trans-log-table": table("trans_log"), "step-log-table": table("step_log")})
    for value in (5, 6):
        Path("rows.csv").write_text(f"k,v\n1,{value}\n")
        run("main.ktr")
    expect("SELECT v, ID_BATCH FROM dim JOIN trans_log ON since = STARTDATE ORDER BY 1", [5, 1], [6, 2])
    expect("SELECT v FROM dim JOIN trans_log ON ID_BATCH = 2 AND till BETWEEN ENDDATE AND LOGDATE", [5])
    expect("SELECT LINES_INPUT, LINES_OUTPUT FROM step_log WHERE STEPNAME = 'Keep'", [1, 1], [1, 1])


def check_runs_at_once():
    write("main", (INFO, END), {"trans-log-table": table("trans_log")})
    call("ktrc", "build", "main.ktr")
    for process in [start("./main") for _ in range(6)]:
        said = process.communicate()[0]
        assert process.returncode == 0, said
    expect("SELECT ID_BATCH, STATUS FROM trans_log ORDER BY 1", *([batch, "end"] for batch in range(1, 7)))


def check_interval():
    steps = ({"name": "Many", "type": "RowGenerator", "limit": 10**15},
             {"name": "Random", "type": "RandomValue", "fields": {"field": {"name": "r", "type": "random number"}}},
             ktr.keep("r", "<", "Number", 0))
    write("main", steps, {"trans-log-table": table("trans_log", field("LINES_READ", subject="Keep"), interval=1)})
    call("ktrc", "build", "main.ktr")
    with start("timeout", "60", "./main", "--threads", "1") as process:
        while not server.sql("SELECT 1 FROM trans_log WHERE STATUS = 'running' AND LINES_READ > 0"):
            with contextlib.suppress(subprocess.TimeoutExpired):
                raise AssertionError(process.communicate(timeout=0.2))
        process.terminate()


def check_sequence():
    server.sql("CREATE SEQUENCE batches START 70")
    option = {"attribute": {"code": "EXTRA_OPTION_POSTGRESQL.SEQUENCE_FOR_BATCH_ID", "attribute": "batches"}}
    write("main", (INFO, END), {"trans-log-table": table("trans_log")}, server.connection() | {"attributes": option})
    assert facts()[0] == 70


def check_mistakes():
    write("main", COPY, {"trans-log-table": table("trans_log"), "step-log-table": table("absent")})
    Path("out.csv").unlink(missing_ok=True)
    assert "cannot write the logging table absent" in run("main.ktr", code=3) and not Path("out.csv").exists()
    expect("SELECT STATUS, ERRORS FROM trans_log", ["stop", 1])
    write("main", COPY, {"trans-log-table": table("trans_log", connection="elsewhere")})
    assert "no connection called 'elsewhere'" in call("ktrc", "build", "main.ktr")
    assert b"libpq" not in Path("main").read_bytes()
    write("main", COPY, {"perf-log-table": table("perf_log")}, capture_step_performance="Y")
    assert "performance log table is not supported" in run("main.ktr", code=8)


CHECKS = [check_transformation, check_date_range, check_own_columns_and_time_out, check_job, check_runs_at_once]
CHECKS += {"sqlite": [check_flat_form, check_mapping, check_injection, check_aborted_job, check_interval,
                      check_dimension_from_start_of_range, check_mistakes],
           "postgresql": [check_sequence]}.get(PRODUCT, [])
with {"sqlite": Sqlite, "postgresql": Postgres, "mariadb": MariaDb}[PRODUCT]() as server:
    server.sql(SCRIPT)
    for check in [globals()[name] for name in sys.argv[3:]] or CHECKS:
        print(check.__name__, flush=True)
        server.sql(";".join(f"DELETE FROM {name}" for name in TABLES))
        Path("rows.csv").write_text("k\n1\n2\n3\n")
        check()
