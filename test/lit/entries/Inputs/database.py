"""The entries that use a database, on SQLite. The conformance cases try them on PostgreSQL."""

import sqlite3

from jobs import fails, fields, holds, rows, run, succeeds, write

SHOP = {"connection": "shop"}
QUERY = {"is_custom_sql": True, "custom_sql": "SELECT name FROM a", "add_rows_result": True, "limit": 2, **SHOP}
SCRIPT = "CREATE TABLE a (name text);\r\nINSERT INTO a VALUES ('${NAME}'), ('two\r\nlines'); -- it's done\r\n"

write({"wide.sql": SCRIPT.encode("utf-16"), "latin.sql": b"SELECT '\xe9'"})
log = run(
    succeeds("SQL", sqlfromfile="T", sqlfilename="wide.sql", useVariableSubstitution="T", **SHOP),
    fails("SQL", sqlfromfile="T", sqlfilename="latin.sql", **SHOP),
    fails("SQL", sql="CREATE TABLE b AS SELECT * FROM a; SELECT * FROM none; DROP TABLE a", **SHOP),
    succeeds("COLUMNS_EXIST", tablename="b", fields=fields({"name": "name"}), **SHOP),
    fails("COLUMNS_EXIST", tablename="b", fields=fields({"name": "name"}, {"name": "no such"}), **SHOP),
    succeeds("EVAL_TABLE_CONTENT", tablename="b", success_condition="rows_count_greater", limit=1, **SHOP),
    succeeds("EVAL_TABLE_CONTENT", **{**QUERY, "add_rows_result": False}),
    succeeds("EVAL_TABLE_CONTENT", **QUERY),
    succeeds("EVAL_TABLE_CONTENT", **QUERY),
    holds("rows.length == 4 && lines_read == 2"),
    succeeds("EVAL_TABLE_CONTENT", clear_result_rows=True, **QUERY),
    holds("rows.length == 2 && rows[0].getString('name', '') == 'é'"),
    rows("table schema", ["b", ""], ["b; DROP TABLE a", ""], ["a", ""]),
    fails("TRUNCATE_TABLES", arg_from_previous=True, **SHOP),
    fails("TRUNCATE_TABLES", connection="nowhere", fields=fields({"name": "a"})),
    fails("CHECK_DB_CONNECTIONS", connections={"connection": [{"name": "shop"}, {"name": "nowhere"}]}),
    connection=[{"name": "shop", "type": "SQLITE", "database": "shop.db"},
                {"name": "nowhere", "type": "SQLITE", "database": "no/folder.db"}],
    options=["-DNAME=é"])
database = sqlite3.connect("shop.db")
assert database.execute("SELECT * FROM a").fetchall() == [("é",), ("two\nlines",)]
assert database.execute("SELECT * FROM b").fetchall() == []
assert "statement 2 (select)" in log and "cannot read 'latin.sql'" in log, log
