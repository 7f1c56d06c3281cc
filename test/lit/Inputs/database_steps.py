"""Bulk loaders, procedures, the catalog and ODBC. Usage: database_steps.py postgresql|mariadb [CHECK...]."""

import json
import subprocess
import sys
from pathlib import Path

import ktr
from servers import DATABASE, MariaDb, Postgres

IS_POSTGRES = sys.argv[1] == "postgresql"
NASTY = "a;\"b\\N\t'é\n\\."
odbc = {}


def step(kind, name="step", **tags):
    return {"name": name, "type": kind, "connection": "db"} | tags


def grid(fields, *rows):
    """A field is a name, a type and perhaps a mask."""
    return {"name": "rows", "type": "DataGrid", "data": {"line": [{"item": list(row)} for row in rows]},
            "fields": {"field": [dict(zip(("name", "type", "format"), field.split(" ", 2))) for field in fields]}}


def run(*steps, failure=None, **connection):
    """Gives the rows of the last step."""
    flags = [{"code": f"SUPPORTS_{kind}_DATA_TYPE", "attribute": "Y"} for kind in ("BOOLEAN", "TIMESTAMP")]
    Path("main.ktr").write_text(ktr.transformation(
        "main", *steps, {"name": "end", "type": "Dummy"},
        connection=server.connection() | {"attributes": {"attribute": flags}} | connection))
    done = subprocess.run(["ktrc", "run", "main.ktr", "--tap", "end", "tap.jsonl", "-DDATA=."], capture_output=True,
                          text=True, timeout=120, env=server.environment() | odbc)
    if failure:
        assert done.returncode and failure in done.stderr, done
        return None
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in Path("tap.jsonl").read_text().split("\n")[1:-1]]


def expect(actual, wanted):
    assert actual == wanted, actual


def select(query, **connection):
    return run(step("TableInput", sql=query), **connection)


def loader(columns, **tags):
    return step("PGBulkLoader" if IS_POSTGRES else "MySQLBulkLoader", table="t", delimiter=";", enclosure='"',
                mapping=[{"stream_name": column} if isinstance(column, str) else column for column in columns], **tags)


def check_bulk_values():
    server.sql("CREATE TABLE t (k int, s text, x float8, b boolean, day text, at text, own text, big decimal(30, 2))")
    tag, formats = ("date_mask", ["DATE", "DATETIME"]) if IS_POSTGRES else ("field_format_ok", ["DATE", "TIMESTAMP"])
    times = [{"stream_name": column, "field_name": "d", tag: form}
             for column, form in zip(["day", "at", "own"], formats + [""])]
    rows = grid(["k Integer #", "s String", "x Number #.#", "b Boolean", "d Date dd.MM.yyyy HH", "big BigNumber #.##"],
                ["1", NASTY, "0.125", "Y", "29.02.2020 13", "12345678901234567890.25"], ["2"] + [""] * 5)
    expect(len(run(rows, loader(["k", "s", "x", "b", *times, "big"]))), 2)
    expect(select("SELECT * FROM t ORDER BY k"),
           [[1, NASTY, 0.125, True, "2020-02-29", "2020-02-29 13:00:00" + ".000" * IS_POSTGRES, "29.02.2020 13",
             "12345678901234567890.25"], [2] + [None] * 7])
    server.sql("DROP TABLE t")


def check_bulk_conflicts():
    server.sql("CREATE TABLE t (k int PRIMARY KEY, v int); INSERT INTO t VALUES (3, 0)")
    fields = ["k Integer #", "v Integer #"]
    rows = grid(fields, "11", "21", "31")

    def leaves(wanted, source=rows, failure=None, **tags):
        run(source, loader("kv", **tags), failure=failure)
        expect(" ".join(map("".join, server.sql("SELECT * FROM t ORDER BY k"))), wanted)

    leaves("30", failure="cannot insert into table t")
    if IS_POSTGRES:
        leaves("30", source=grid(fields), load_action="TRUNCATE")
        leaves("11 21 31", load_action="TRUNCATE")
        run(rows, loader("kv", dbname_override="absent"), failure='"absent" does not exist')
    else:
        leaves("11 21 30", failure="Duplicate entry '3'", bulk_size=2)
        leaves("11 21 30 41", source=grid(fields, "35", "41"), ignore="Y")
        leaves("11 21 31 41", replace="Y")
    Path("rows.csv").write_text("k,v\n07,8\n9,\n")
    run(ktr.csv_input("rows.csv", [("k", "Integer", "0"), ("v", "Integer", "0")], lazy_conversion="Y"), loader("kv"))
    expect(select("SELECT * FROM t WHERE k > 6 ORDER BY k"), [[7, 8], [9, None]])
    server.sql("DROP TABLE t")


def check_procedures(**connection):
    server.sql("CREATE FUNCTION label(n bigint) RETURNS text LANGUAGE sql AS 'SELECT ''é'' || n';"
               "CREATE FUNCTION halve(INOUT n bigint, OUT rest bigint) LANGUAGE sql AS 'SELECT n / 2, n % 2'")

    def call(name, *arguments, **tags):
        described = [{"name": field, "direction": direction, "type": "Integer"} for field, direction in arguments]
        return step("DBProc", name, procedure=name, lookup={"arg": described}, **tags)

    numbers = grid(["n Integer #"], ["7"], [""], ["10"])
    expect(run(numbers, call("label", ("n", "IN"), result={"name": "r", "type": "String"}, auto_commit="N"),
               call("halve", ("n", "INOUT"), ("rest", "OUT")), **connection),
           [[3, "é7", 1], [None, None, None], [5, "é10", 0]])
    run(numbers, call("absent"), failure="absent", **connection)
    server.sql("DROP FUNCTION label, halve")


def check_catalog(**connection):
    server.sql("CREATE TABLE b (j int, n int, s varchar(9), PRIMARY KEY (n, j)); CREATE TABLE q (x float8);"
               "CREATE VIEW v AS SELECT j FROM b")
    schema = "public" if IS_POSTGRES else DATABASE
    shown = '"public"' if IS_POSTGRES and not connection else schema
    # In a Java hash set, q comes before b.
    names = step("GetTableNames", tablenamefieldname="name", objecttypefieldname="kind", includeTable="Y")
    expect(run(names | {"includeView": "Y", "includeSchema": "Y", "schemaname": schema, "addSchemaInOutput": "Y"},
               **connection),
           [[schema, "SCHEMA"], [f"{shown}.q", "TABLE"], [f"{shown}.b", "TABLE"], [f"{shown}.v", "VIEW"]])
    assert [DATABASE, "CATALOG"] in run(names | {"includeCatalog": "Y"}, **connection)
    per_row = names | {"dynamicSchema": "Y", "schemaNameField": "s"}
    expect(run(grid(["s String"], ["absent"], [schema]), per_row, **connection),
           [[schema, "q", "TABLE"], [schema, "b", "TABLE"]])
    if not connection:
        integer = "INTEGER" if IS_POSTGRES else "INT"
        expect(run(names | {"sqlcreationfieldname": "sql"})[1][2],
               f"CREATE TABLE b\n(\n  j {integer}\n, n {integer}\n, s VARCHAR(9)\n, PRIMARY KEY (n, j)\n)\n;")
    pairs = [("b", "s"), ("b", "x"), ("absent", "s"), ("b", "s FROM b --"), ("b", ""), ("v", "j")]
    exists = step("ColumnExists", istablenameInfield="Y", tablenamefield="t", columnnamefield="c", resultfieldname="r")
    expect([row[2] for row in run(grid(["t String", "c String"], *pairs), exists, **connection)],
           [True, False, False, False, False, True])
    server.sql("DROP VIEW v; DROP TABLE q, b")


def check_sqlite_catalog():
    file = {"type": "SQLITE", "database": "shop.db"}
    run(step("ExecSQL", sql='CREATE TABLE t (j integer PRIMARY KEY AUTOINCREMENT, "a b" text)'), **file)
    expect(run(step("GetTableNames", tablenamefieldname="name", sqlcreationfieldname="sql", includeTable="Y"), **file),
           [["t", 'CREATE TABLE t\n(\n  j INTEGER\n, "a b" TEXT\n, PRIMARY KEY (j)\n)\n;']])
    exists = step("ColumnExists", tablename="t", columnnamefield="c", resultfieldname="r")
    expect(run(grid(["c String"], ["a b"], ["a c"]), exists, **file), [["a b", True], ["a c", False]])


def check_odbc():
    """As a database of which ktrc knows nothing, so that only ODBC's own calls are used."""
    source = f"Driver=PostgreSQL Unicode;Servername=127.0.0.1;Port={server.port};Database={DATABASE};CommLog=0"
    other = {"type": "CACHE"}
    # Otherwise this driver takes a function's argument for its result.
    odbc["KTRC_ODBC_DB"] = source + ";UseServerSidePrepare=0"
    check_procedures(**other)
    odbc["KTRC_ODBC_DB"] = source
    check_catalog(**other)
    # Values that outgrow their buffers, and more rows than a block or an array holds.
    server.sql("CREATE TABLE t (k int, s text)")
    query = "SELECT k, repeat('é😀', k * (k % 500 = 0)::int * 9 + 1) AS s FROM generate_series(1, 3000) k"
    run(step("TableInput", "read", sql=query), step("TableOutput", table="t", commit=2000, use_batch="Y"), **other)
    expect(server.sql(f"SELECT count(*) FROM t NATURAL JOIN ({query}) q; DROP TABLE t"), [["3000"]])
    run(step("TableInput", sql="SELECT 1"), failure="cannot connect to 'db'", password="mistaken", **other)
    del odbc["KTRC_ODBC_DB"]

    # A native connection finds its driver by name. This one takes Vertica's keywords.
    odbc["KTRC_ODBC_DRIVER_DB"] = "PostgreSQL Unicode"
    expect(select("SELECT 1", type="VERTICA5"), [[1]])
    url = {"code": "CUSTOM_URL", "attribute": f"jdbc:vertica://127.0.0.1:{server.port}/{DATABASE}"}
    expect(select("SELECT 2", type="GENERIC", attributes={"attribute": url}), [[2]])
    odbc.clear()


CHECKS = [check_bulk_values, check_bulk_conflicts, check_catalog]
CHECKS += [check_odbc if IS_POSTGRES else check_sqlite_catalog]
with (Postgres if IS_POSTGRES else MariaDb)() as server:
    for check in [globals()[name] for name in sys.argv[2:]] or CHECKS:
        print(check.__name__, flush=True)
        check()
