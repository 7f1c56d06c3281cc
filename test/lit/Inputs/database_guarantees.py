"""Locks, failures, secrets and batches. Usage: database_guarantees.py postgresql|mariadb|sqlite [CHECK...]."""

import contextlib
import os
import random
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import ktr
from servers import PASSWORD, MariaDb, Postgres

PRODUCT = sys.argv[1]
IS_POSTGRES = PRODUCT == "postgresql"
K_V = [("k", "Integer", "0"), ("v", "Integer", "0")]
READ = ktr.csv_input("rows.csv", K_V)
BY_K = {"name": "k", "field": "k", "condition": "="}


class Sqlite(contextlib.nullcontext):
    def __enter__(self):
        return self

    def sql(self, statements):
        with contextlib.closing(sqlite3.connect("shop.db", isolation_level=None)) as file:
            return [[str(cell) for cell in row] for one in statements.split(";") for row in file.execute(one)]

    def connection(self, name="db"):
        return {"name": name, "type": "SQLITE", "database": "shop.db?synchronous=OFF&journal_mode=MEMORY"}

    def environment(self):
        return os.environ


def write(*steps, connection=None, **tags):
    text = ktr.transformation("main", *steps, connection=connection or server.connection(), **tags)
    Path("main.ktr").write_text(text)


def call(*command, **environment):
    return subprocess.run([*command, "-DDATA=.", "-DOUT=."], capture_output=True, text=True, timeout=60,
                          env=dict(server.environment(), **environment))


def succeeds(*command):
    done = call(*(command or ("ktrc", "run", "main.ktr")))
    assert done.returncode == 0, done.stderr
    return done


def fails(message, *command, **environment):
    done = call(*(command or ("ktrc", "run", "main.ktr")), **environment)
    assert done.returncode in (1, 3) and message in done.stderr, done
    return done


def give(rows):
    Path("rows.csv").write_text("k,v\n" + "".join(f"{'' if k is None else k},{v}\n" for k, v in rows))


def create(*tables, columns="k int PRIMARY KEY, v int"):
    server.sql(";".join(f"DROP TABLE IF EXISTS {table}; CREATE TABLE {table} ({columns})" for table in tables))


def value(query):
    return server.sql(query)[0][0]


def step(name, kind, **tags):
    return {"name": name, "type": kind, "connection": "db", "distribute": "N"} | tags


def query(sql, **tags):
    return step("query", "TableInput", sql=sql, **tags)


def load(table, name="load", commit=1_000_000, **tags):
    return step(name, "TableOutput", table=table, commit=commit, use_batch="Y", **tags)


def upsert(table, name="upsert", commit=1_000_000, **tags):
    columns = [{"name": "k", "update": "N"}, {"name": "v", "update": "Y"}]
    return step(name, "InsertUpdate", commit=commit, lookup={"table": table, "key": BY_K, "value": columns}, **tags)


def look_up(table, **tags):
    return step("look", "DBLookup", lookup={"table": table, "key": BY_K, "value": {"name": "v", "rename": "w"}} | tags)


def write_branches(*steps, **tags):
    write(READ | {"distribute": "N"}, *steps, hops=[("Read", one["name"]) for one in steps], **tags)


def check_truncating_what_is_read():
    create("t", columns="k int, v text")
    digits = "(" + " UNION ALL ".join(f"SELECT {digit} AS d" for digit in range(10)) + ")"
    server.sql(f"INSERT INTO t SELECT a.d, '{'x' * 400}' FROM " + ", ".join(f"{digits} {name}" for name in "abcef"))
    write(query("SELECT * FROM t"), load("t", truncate="Y"))
    succeeds()
    assert server.sql("SELECT count(*), sum(k) FROM t") == [["100000", "450000"]]


def check_writing_the_same_rows():
    """No step names the table as another does, so nothing orders them when compiling."""
    create("t")
    give((n % 50, n) for n in range(100))
    double = step("double", "ExecSQL", sql="UPDATE t SET v = v WHERE k = ?", execute_each_row="Y", set_params="Y",
                  arguments={"argument": {"name": "k"}})
    other_name = {"postgresql": '"t"', "mariadb": "`t`", "sqlite": '"t"'}[PRODUCT]
    write_branches(upsert("t"), double, upsert(other_name, "again", connection="other"),
                   connection=[server.connection(), server.connection("other")])
    for threads in "14":
        server.sql("DELETE FROM t; INSERT INTO t VALUES " + ", ".join(f"({k}, -1)" for k in range(50)))
        assert "commits early" in succeeds("ktrc", "run", "main.ktr", "--threads", threads).stderr
        assert server.sql("SELECT count(*), min(v) FROM t") == [["50", "50"]]


def check_loading_two_tables():
    """Only SQLite's one writer makes a step commit before its time."""
    create("t", "u")
    give((n, n) for n in range(200_000))
    write_branches(load("t", truncate="Y"), load("u", "load too"))
    assert ("commits early" in succeeds().stderr) == (PRODUCT == "sqlite")
    assert value("SELECT count(*) FROM t JOIN u USING (k)") == "200000"


def check_reading_what_is_truncated():
    create("t")
    give((n, n) for n in range(100))
    write_branches(load("t", truncate="Y"), look_up("t"))
    succeeds()
    assert value("SELECT count(*) FROM t") == "100"


def check_transactions_that_block_each_other():
    if PRODUCT == "mariadb":
        return  # Its own time-out ends the wait, after 50 s.
    create("t")
    give([(1, 1)])
    write_branches(upsert("t"), upsert("t", "again", connection="other"), info={"unique_connections": "Y"},
                   connection=[server.connection(), server.connection("other")])
    fails("database is locked" if PRODUCT == "sqlite" else "give both steps the same connection")
    assert value("SELECT count(*) FROM t") == "0"


def check_executors():
    def run_child(sql, **tags):
        write(step("child", "ExecSQL", sql=sql), {"name": "end", "type": "Dummy"}, **tags)
        os.replace("main.ktr", "child.ktr")
        execute = {"name": "execute", "type": "TransExecutor", "filename": "child.ktr", "group_size": 1}
        write(READ, upsert("t"), execute, **tags)

    create("t")
    server.sql("INSERT INTO t VALUES (1, 0)")
    give([(1, 10)])
    run_child("UPDATE t SET v = v + 1")
    assert "commits early" in succeeds().stderr and value("SELECT v FROM t") == "11"

    transactional = {"info": {"unique_connections": "Y"}}
    run_child("UPDATE t SET v = v + 2", **transactional)
    assert "commits early" not in succeeds().stderr and value("SELECT v FROM t") == "12"
    run_child("UPDATE absent SET v = 0", **transactional)
    fails("has been rolled back")
    assert value("SELECT v FROM t") == "12"


def count_rows_on(event):
    """Makes the table `log` record how many rows `watched` has after each event."""
    record = "INSERT INTO log (k, v) VALUES (new.k, (SELECT count(*) FROM watched))"
    trigger = f"CREATE TRIGGER record AFTER {event} ON watched FOR EACH ROW"
    if IS_POSTGRES:
        server.sql(f"CREATE OR REPLACE FUNCTION record() RETURNS trigger AS 'BEGIN {record}; RETURN NULL; END' "
                   f"LANGUAGE plpgsql; {trigger} EXECUTE FUNCTION record()")
    elif PRODUCT == "mariadb":
        server.sql(f"{trigger} {record}")
    else:
        sqlite3.connect("shop.db").execute(f"{trigger} BEGIN {record}; END")


def check_loading_in_batches():
    rows = [(n % 700, n) for n in range(1000)]
    give(rows)
    create("t")
    create("watched", "log", "rejected", columns="k int, v int")
    count_rows_on("INSERT")
    write(READ | {"distribute": "N"}, load("watched", "watched", 300), load("t", "t", 300), load("rejected"),
          hops=[("Read", "watched"), ("Read", "t"), ("t", "load")],
          step_error_handling={"error": {"source_step": "t", "target_step": "load", "is_enabled": "Y"}})
    succeeds()
    for table, expected in [("t", rows[:700]), ("rejected", rows[700:]), ("log", [(k, v + 1) for k, v in rows])]:
        assert server.sql(f"SELECT k, v FROM {table} ORDER BY v") == [[str(k), str(v)] for k, v in expected], table


def check_batches():
    """With a commit size of 0 each row goes alone. The tables must end the same either way."""
    chance = random.Random(5)
    rows = [(chance.choice([None] + [chance.randrange(400)] * 40), chance.randrange(4)) for _ in range(1500)]
    give(rows)
    serial = {"postgresql": "serial", "mariadb": "int auto_increment", "sqlite": "integer"}[PRODUCT] + " PRIMARY KEY"
    ends = []
    for commit in (0, 700):
        create("t", "watched", columns=f"n {serial}, k int UNIQUE, v int")
        create("picky", columns=f"n {serial}, k int UNIQUE, v int CHECK (v <> 3)")
        create("log", "rejected", columns=f"n {serial}, k int, v int")
        count_rows_on("UPDATE")
        steps = [upsert(table, table, commit) for table in ("t", "watched", "picky")]
        write(READ | {"distribute": "N"}, *steps, load("rejected"),
              hops=[("Read", "t"), ("Read", "watched"), ("Read", "picky"), ("picky", "load")],
              step_error_handling={"error": {"source_step": "picky", "target_step": "load", "is_enabled": "Y"}})
        succeeds()
        ends.append([server.sql(f"SELECT k, v FROM {table} ORDER BY n")
                     for table in ("t", "watched", "picky", "log", "rejected")])
    assert ends[0] == ends[1] and all(ends[0])
    assert len(ends[0][4]) == sum(v == 3 for _, v in rows)

    latest = {k: v for k, v in rows if k is not None and k < 300}
    server.sql("DELETE FROM t WHERE k >= 300")
    highest = {int(k): v for k, v in server.sql("SELECT k, max(v) FROM log WHERE k IS NOT NULL GROUP BY k")}
    for lookup, answers in [(look_up("t"), latest), (look_up("log", orderby="v DESC"), highest)]:
        write(READ, lookup, ktr.text_output("found", [("v", "Integer", "0"), ("w", "Integer", "0")]))
        succeeds()
        assert Path("found.csv").read_text().split()[1:] == [f"{v},{answers.get(k, '')}" for k, v in rows]


def check_values_stay_values():
    texts = ["'); DELETE FROM t; --", "\\", "\\'", "' OR ''='", "?", "$1", "{a,b}", "NULL", "\\N", "/*", "`", "é\t%"]
    texts += [f"{text}{text}" for text in texts]
    Path("rows.csv").write_text("k,v\n" + "".join(f'"{text}","{text}"\n' for text in texts))
    read = ktr.csv_input("rows.csv", [("k", "String", ""), ("v", "String", "")])
    create("t", "u", columns="k varchar(60) PRIMARY KEY, v varchar(60)")
    write(read, load("t", commit=5), upsert("u"))
    succeeds()
    join = step("join", "DBJoin", sql="SELECT v AS x FROM t WHERE k = ?", parameter={"field": {"name": "w"}})
    unquoted = {"enclosure": "", "enclosure_fix_disabled": "Y"}
    write(read, look_up("u"), join, ktr.text_output("found", [("x", "String", "")]) | unquoted)
    succeeds()
    assert Path("found.csv").read_text().splitlines()[1:] == texts
    write(read, step("delete", "Delete", commit=100, lookup={"table": "u", "key": BY_K}))
    server.sql("INSERT INTO u VALUES ('other', 'other')")
    succeeds()
    assert server.sql("SELECT k, (SELECT count(*) FROM t) FROM u") == [["other", str(len(texts))]]


def check_expression_of_emptied_table():
    create("t")
    server.sql("INSERT INTO t VALUES (1, 1)")
    write(query("SELECT v + 1 AS w FROM t"), ktr.text_output("sums", []))
    succeeds("ktrc", "build", "main.ktr", "-o", "program")
    server.sql("DELETE FROM t")
    succeeds("./program")


def check_procedures():
    create("t")
    server.sql("CREATE FUNCTION half(n int) RETURNS decimal(9, 1) DETERMINISTIC RETURN n / 2;"
               "CREATE PROCEDURE note(a int, b int) INSERT INTO t VALUES (a, b);"
               "CREATE PROCEDURE listing() SELECT * FROM t;"
               "CREATE PROCEDURE twice(a int, INOUT b int, OUT c text, OUT d date) "
               "SET b = 2 * b, c = concat('é', a), d = '2020-02-29'")

    def procedure(name, *arguments, **tags):
        listed = [dict(zip(("name", "direction", "type"), argument.split())) for argument in arguments]
        return step(name, "DBProc", procedure=name, lookup={"arg": listed}, **tags)

    give([(1, 10), (3, 30)])
    write(READ, procedure("half", "k IN", result={"name": "h", "type": "Number"}),
          procedure("twice", "k IN", "v INOUT Integer", "c OUT String", "d OUT Date"), procedure("listing"),
          procedure("note", "k IN", "v IN", auto_commit="N"),
          ktr.text_output("called", [("h", "Number", "0.0"), ("c", "String", ""), ("d", "Date", "yyyyMMdd")]))
    succeeds()
    assert Path("called.csv").read_text().split()[1:] == ["0.5,é1,20200229", "1.5,é3,20200229"]
    assert server.sql("SELECT * FROM t") == [["1", "20"], ["3", "60"]]


def check_date_without_time():
    create("t", columns="k timestamp")
    day = {"name": "k", "type": "Date", "format": "yyyyMMddHH", "precision": 1, "nullif": "2020022913"}
    write({"name": "rows", "type": "RowGenerator", "limit": 1, "fields": {"field": day}}, load("t"))
    succeeds()
    assert value("SELECT k FROM t") == "2020-02-29 00:00:00"


def check_describing_changes_nothing():
    create("t", "old")
    server.sql("INSERT INTO t VALUES (1, 1); INSERT INTO old VALUES (1, 1)")
    draw = {"postgresql": "nextval('s')", "mariadb": "nextval(s)", "sqlite": "7"}[PRODUCT]
    if PRODUCT != "sqlite":
        server.sql("CREATE SEQUENCE s")
    script = f"""DROP TABLE old; CREATE TABLE old (x int); ALTER TABLE t ADD COLUMN z int DEFAULT ({draw});
        CREATE TABLE made AS SELECT {draw} AS y {'WITH DATA' * IS_POSTGRES}; CREATE TABLE IF NOT EXISTS t (w int);
        DELETE FROM t"""
    connection = server.connection() | {"attributes": {"attribute": {"code": "SQL_CONNECT",
                                                                     "attribute": "DELETE FROM old"}}}
    write(query("SELECT x, y, z FROM old, made, t"), {"name": "end", "type": "Dummy"},
          step("script", "ExecSQL", sql=script, GUI={"draw": "Y"}), hops=[("query", "end")], connection=connection)
    succeeds("ktrc", "build", "main.ktr", "-o", "program")
    assert server.sql("SELECT * FROM t, old") == [["1"] * 4]
    server.sql("CREATE TABLE made (x int); DROP TABLE made")
    assert PRODUCT == "sqlite" or value(f"SELECT {draw}") == "1"
    succeeds("./program")


def check_stored_columns():
    create("t")
    stored = {"row-meta": {"value-meta": {"type": "Integer", "name": "k", "length": 9, "precision": 0}}}
    write(query("SELECT k FROM t", **stored), ktr.text_output("keys", []),
          connection=server.connection() | {"port": "${PORT}"})
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        away = f"-DPORT={deaf.getsockname()[1]}"
        assert "stored in the step" in succeeds("ktrc", "build", "main.ktr", "-o", "program", away).stderr
        assert call("ktrc", "schema", "main.ktr", away).returncode
    succeeds("ktrc", "check", "main.ktr")
    succeeds("./program", f"-DPORT={server.port}")
    create("t", columns="k text")
    fails("columns have changed", "./program", f"-DPORT={server.port}")


def check_secrets():
    create("t")
    write(query("SELECT k FROM t"), load("t"), connection=server.connection() | {"password": PASSWORD})
    shutil.rmtree("cache", ignore_errors=True)
    commands = [("schema",), ("run",), ("ir",), ("graph",), ("vars",), ("check",), ("build", "-o", "program"),
                ("build", "--emit", "plan", "-o", "plan")]
    for command in commands:
        done = call("ktrc", command[0], "main.ktr", *command[1:], XDG_CACHE_HOME=f"{Path.cwd()}/cache")
        assert done.returncode == 0 and PASSWORD not in done.stdout + done.stderr, done
    assert any(Path("cache").rglob("*"))
    for path in Path().rglob("*"):
        assert path.name == "main.ktr" or path.is_dir() or PASSWORD.encode() not in path.read_bytes(), path
    os.remove("main.ktr.schema")
    assert "mistaken" not in fails("cannot connect to 'db'", "./program", KTRC_PASSWORD_DB="mistaken").stderr


def check_tls():
    stranger = server.folder / "stranger.crt"
    server.make_certificate(stranger)
    cipher = ("SELECT cipher FROM pg_stat_ssl WHERE pid = pg_backend_pid()" if IS_POSTGRES else
              "SELECT variable_value FROM information_schema.session_status WHERE variable_name = 'Ssl_cipher'")
    mode, authority, off, on = (("sslmode", "sslrootcert", "disable", "require") if IS_POSTGRES else
                                ("sslMode", "serverSslCert", "DISABLED", "REQUIRED"))
    write(query(cipher), ktr.text_output("cipher", []),
          connection=server.connection(**{mode: "${MODE}", authority: "${CA}"}) | {"server": "${HOST}"})
    succeeds("ktrc", "build", "main.ktr", "-o", "program", f"-DMODE={off}", "-DCA=", "-DHOST=127.0.0.1")
    for chosen, certificate in [(off, ""), (on, ""), ("verify-full", server.certificate)]:
        succeeds("./program", f"-DMODE={chosen}", f"-DCA={certificate}", "-DHOST=127.0.0.1")
        assert ("AES" in Path("cipher.csv").read_text()) == (chosen != off), chosen
    for host, certificate in [("127.0.0.1", stranger), ("localhost", server.certificate)]:
        fails("cannot connect", "./program", "-DMODE=verify-full", f"-DCA={certificate}", f"-DHOST={host}")

    server.crash()
    server.tls = False
    server.start()
    fails("cannot connect", "./program", f"-DMODE={on}", "-DCA=", "-DHOST=127.0.0.1")


def check_time_out():
    create("t")
    give([(1, 0), (2, 0), (3, 0), (4, 8)])
    sleep = "pg_sleep(?)::text" if IS_POSTGRES else "sleep(?)"
    slow = step("sleep", "DBJoin", sql=f"SELECT {sleep}", parameter={"field": {"name": "v"}})
    write_branches(load("t", commit=3), slow, connection=server.connection(socketTimeout=2 if IS_POSTGRES else 2000))
    fails("socketTimeout")
    assert value("SELECT count(*) FROM t") == "3"


def check_killed_server(*options, **connection):
    create("killed", columns="k int")
    write({"name": "rows", "type": "RowGenerator", "limit": 10**9},
          {"name": "count", "type": "Sequence", "valuename": "k", "start_at": 1, "increment_by": 1,
           "max_value": 10**10, "use_counter": "Y"}, load("killed", commit=7000),
          connection=server.connection() | {"password": PASSWORD} | connection)
    with subprocess.Popen(["ktrc", "run", "main.ktr", *options], stderr=subprocess.PIPE, text=True) as run:
        while run.poll() is None and value("SELECT count(*) FROM killed") == "0":
            time.sleep(0.02)
        command_line = Path(f"/proc/{run.pid}/cmdline").read_text()
        server.crash()
        said = run.communicate(timeout=60)[1]
    assert run.returncode == 1 and "step 'load'" in said and "database" in said, said
    assert PASSWORD not in command_line + said
    server.start()
    count, highest = map(int, server.sql("SELECT count(*), max(k) FROM killed")[0])
    assert count == highest and count % 7000 == 0


def check_counts():
    """Of the keys 1, 2, 2, 3, the table has 1 with the same value, and 2 with another."""
    joined = step("join", "DBJoin", sql="SELECT v FROM counted WHERE k = ?", parameter={"field": {"name": "k"}})
    for counted, closing in [
            (upsert("counted"), "I=4, O=1, R=4, W=4, U=1"),
            (upsert("counted") | {"type": "Update", "error_ignored": "Y"}, "I=4, O=0, R=4, W=4, U=1"),
            (step("delete", "Delete", lookup={"table": "counted", "key": BY_K}), "I=0, O=0, R=4, W=4, U=4"),
            (look_up("counted"), "I=3, O=0, R=4, W=4, U=0"),
            (look_up("counted") | {"cache": "Y"}, "I=2, O=0, R=4, W=4, U=0"),
            (joined, "I=7, O=0, R=4, W=3, U=0")]:
        create("counted")
        server.sql("INSERT INTO counted VALUES (1, 10), (2, 0)")
        give([(1, 10), (2, 20), (2, 20), (3, 30)])
        write(READ, counted)
        log = succeeds("ktrc", "run", "main.ktr", "-level=Basic").stdout
        assert f"{counted['name']}.0 - Finished processing ({closing}, E=0)" in log, log


def check_killed_server_through_odbc():
    """PostgreSQL's driver takes the keywords of Vertica's."""
    check_killed_server("-DKTRC_ODBC_DRIVER_DB=PostgreSQL Unicode", type="VERTICA5")


CHECKS = [check_truncating_what_is_read, check_writing_the_same_rows, check_loading_two_tables,
          check_reading_what_is_truncated, check_transactions_that_block_each_other, check_executors,
          check_loading_in_batches, check_batches, check_values_stay_values, check_expression_of_emptied_table,
          check_describing_changes_nothing]
if IS_POSTGRES:
    CHECKS += [check_killed_server_through_odbc, check_counts]
if PRODUCT == "mariadb":
    CHECKS += [check_procedures]
if PRODUCT != "sqlite":
    CHECKS += [check_date_without_time, check_stored_columns, check_secrets, check_tls, check_killed_server,
               check_time_out]
with Sqlite() if PRODUCT == "sqlite" else (Postgres if IS_POSTGRES else MariaDb)(tls=True) as server:
    for check in [globals()[name] for name in sys.argv[2:]] or CHECKS:
        print(check.__name__, flush=True)
        check()
