"""The databases that cases run against.

Cases are written for PostgreSQL. For another database their connections are retargeted, their SQL is translated, and
they must give the same rows and leave the same tables.
"""
import contextlib
import csv
import datetime
import decimal
import io
import os
import re
import sqlite3
import subprocess
import sys
from pathlib import Path
from typing import Any, Iterator

sys.path.append(str(Path(__file__).parents[2] / "tools" / "bench"))
import servers  # noqa: E402
from servers import PASSWORD, USER  # noqa: E402

Rewrites = list[tuple[str, Any]]


def rewrite(text: str, rules: Rewrites) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def not_applicable(database: str) -> list[str]:
    """The names of the cases that not-applicable.txt lists for the database."""
    lines = (Path(__file__).parent / "not-applicable.txt").read_text().splitlines()
    entries = (line.split()[:2] for line in lines if line and not line.startswith("#"))
    return [case for case, databases in entries if database in databases.split(",")]


class PostgreSql:
    """One case's database, on the server of pg_virtualenv."""

    # For the text of the case's transformations.
    retargeting: Rewrites = []

    def __init__(self, name: str, scratch: Path):
        self.name, self.scratch = name, scratch

    @staticmethod
    @contextlib.contextmanager
    def server() -> Iterator[bool]:
        """Gives whether there is one."""
        yield "PGPORT" in os.environ

    def psql(self, database: str, *arguments: str) -> bytes:
        return subprocess.run(["psql", "-Xq", "-v", "ON_ERROR_STOP=1", "-d", database, *arguments],
                              check=True, capture_output=True, env=os.environ | {"PGTZ": "UTC"}).stdout

    def create(self, setup: Path) -> None:
        self.psql("postgres", "-c", f"CREATE DATABASE {self.name} TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C'",
                  "-c", f"\\connect {self.name}", "-f", str(setup))

    def drop(self) -> None:
        self.psql("postgres", "-c", f"DROP DATABASE IF EXISTS {self.name} WITH (FORCE)")

    def variables(self) -> dict[str, str]:
        return {"DB_HOST": os.environ["PGHOST"], "DB_PORT": os.environ["PGPORT"], "DB_NAME": self.name,
                "DB_USER": os.environ["PGUSER"], "DB_PASSWORD": os.environ.get("PGPASSWORD", "")}

    def environment(self) -> dict[str, str]:
        return {}

    def retarget(self, text: str) -> str:
        return rewrite(text, self.retargeting)

    def tables(self, query: str, expected: bytes) -> tuple[list[Any], list[Any]]:
        """The expected rows and the query's, in a form in which they can be compared."""
        actual = self.psql(self.name, "-c", f"COPY ({query}) TO STDOUT WITH (FORMAT csv, HEADER)")
        return expected.splitlines(), actual.splitlines()


class Odbc(PostgreSql):
    """The same server, through a data source of its ODBC driver."""

    retargeting = [("<access>Native<", "<access>ODBC<")]

    def environment(self) -> dict[str, str]:
        (self.scratch / "odbc.ini").write_text(
            f"[{self.name}]\nDriver=PostgreSQL Unicode\nServername={os.environ['PGHOST']}\n"
            f"Port={os.environ['PGPORT']}\nDatabase={self.name}\nBoolsAsChar=0\nCommLog=0\nByteaAsLongVarBinary=1\n"
            "NumericAs=2\n")
        return {"ODBCINI": str(self.scratch / "odbc.ini")}


def comparable(cell: str) -> str:
    """One spelling for each number, truth value and time. MariaDB's client shows a null blob as an empty one."""
    if re.fullmatch(r"-?\d+(\.\d+)?(e[-+]?\d+)?", cell):
        return format(decimal.Decimal(cell).normalize(decimal.Context(prec=decimal.MAX_PREC)), "f")
    if match := re.fullmatch(r"(\d{4}-\d\d-\d\d(?: [\d:.]+)?)(\+00)?", cell):
        return datetime.datetime.fromisoformat(match[1]).isoformat(" ")
    return {"t": "1", "f": "0", "\\x": ""}.get(cell, cell)


def in_utc(match: re.Match[str]) -> str:
    moment = datetime.datetime.fromisoformat(match[1]).astimezone(datetime.timezone.utc)
    return f"'{moment.replace(tzinfo=None)}'"


def as_union(match: re.Match[str]) -> str:
    items = (f"'{item}'" if match[2] == "text" else item for item in match[1].split(","))
    return "(" + " UNION ALL ".join(f"SELECT {item} AS {match[3]}" for item in items) + f") of_{match[3]}"


class Translated(PostgreSql):
    """A database with other SQL, and other spellings of values."""

    # For all SQL, wherever it is.
    translation: Rewrites = [
        (r"'\\x([0-9a-fA-F]*)'", r"x'\1'"),
        (r"\bbytea\b", "blob"),
        (r"\bjsonb\b", "json"),
        (r"E('two)\\n", r"\1\n"),
        (r"'(\d{4}-\d\d-\d\d [\d:.]+\+[\d:]+)'", in_utc),
        (r"<orderby>price,", "<orderby>price IS NULL, price,"),
        (r"unnest\('{(.*?)}'::(\w+)\[]\) (\w+)", as_union),
        (r"generate_series\(1, (\d+)\) g", r"(WITH RECURSIVE s (g) AS (SELECT 1 UNION SELECT g + 1 FROM s WHERE g < \1)"
         " SELECT g FROM s) s"),
        (r"\bpos::bigint", "pos"),
        (r"CREATE TABLE (\w+) \(LIKE (\w+)\)", r"CREATE TABLE \1 LIKE \2"),
        (r"CREATE FUNCTION count_update.*", ""),
        (r"array_agg\(n ORDER BY n\)", "replace('{_}', '_', group_concat(coalesce(n, 'NULL')))"),
        (r"CREATE TABLE dim_date AS .*",
         "CREATE TABLE dim_date (date_key integer, day date); INSERT INTO dim_date VALUES "
         + ", ".join(f"(202101{day:02}, '2021-01-{day:02}')" for day in range(1, 32)) + ";"),
    ]

    def translate(self, sql: str) -> str:
        return rewrite(sql, self.translation)

    def retarget(self, text: str) -> str:
        return self.translate(super().retarget(text))

    def select(self, query: str) -> list[list[str]]:
        raise NotImplementedError

    def tables(self, query: str, expected: bytes) -> tuple[list[Any], list[Any]]:
        wanted = list(csv.reader(io.StringIO(expected.decode(), newline="")))[1:]
        # Databases differ in where they sort nulls.
        want, got = (sorted([comparable(cell) for cell in row or [""]] for row in rows)
                     for rows in (wanted, self.select(self.translate(query))))
        return want, got


class MariaDbServer(servers.MariaDb):
    """It compares texts as the cases' PostgreSQL does, and its user may make databases."""

    def install(self) -> None:
        super().install()
        with (self.folder / "init.sql").open("a") as script:
            script.write(f"GRANT ALL ON *.* TO {USER}@'127.0.0.1';\n")

    def command(self) -> list[Any]:
        return [*super().command(), "--sql-mode=STRICT_TRANS_TABLES,PIPES_AS_CONCAT,PAD_CHAR_TO_FULL_LENGTH",
                "--default-time-zone=+00:00", "--max-recursive-iterations=9999",
                "--character-set-server=utf8mb4", "--collation-server=utf8mb4_bin"]


class MariaDb(Translated):
    retargeting = [("<type>POSTGRESQL<", "<type>MARIADB<")]
    translation = Translated.translation + [
        (r"\b(big)?serial( PRIMARY KEY)?", "bigint AUTO_INCREMENT PRIMARY KEY"),
        (r"ALTER SEQUENCE t_id_seq RESTART WITH", "ALTER TABLE t AUTO_INCREMENT ="),
        (r"(?<=\w )timestamp(tz)?(?=[,)])", "datetime(6)"),
        (r"\btimestamp\(", "datetime("),
        (r"(?<=\w )time(?=[,)])", "time(6)"),
        (r"\blong text\b", "`long` text"),
        (r's\."Item Id"', "s.`Item Id`"),
        (r"(?s)DO \$\$\s*BEGIN(.*?) LOOP(.*)END LOOP;\s*END \$\$", r"BEGIN NOT ATOMIC\1 DO\2END FOR; END"),
        (r"(?<=\w )numeric(?=[,)])", "numeric(60, 25)"),
        (r"(?<=\w )real(?=[,)])", "float"),
        (r"(?<=\w )varchar(?=[,)])", "text"),
        (r"EXECUTE FUNCTION count_update\(\)", "SET NEW.updates = OLD.updates + 1"),
    ]
    port = 0

    @staticmethod
    @contextlib.contextmanager
    def server() -> Iterator[bool]:
        with MariaDbServer() as server:
            MariaDb.port = server.port
            yield True

    def client(self, sql: str) -> str:
        return subprocess.run(
            ["mariadb", "--no-defaults", "-h127.0.0.1", f"-P{self.port}", f"-u{USER}", "-BN", "--binary-as-hex",
             "--default-character-set=utf8mb4", "--init-command=SET sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES'"],
            input=sql, check=True, capture_output=True, text=True, env=os.environ | {"MYSQL_PWD": PASSWORD}).stdout

    def translate(self, sql: str) -> str:
        return re.sub(r"\bmart\b", self.name + "_mart", super().translate(sql))

    def create(self, setup: Path) -> None:
        self.client(f"CREATE DATABASE {self.name}; USE {self.name};\n{self.translate(setup.read_text())}")

    def drop(self) -> None:
        """It goes with the server."""

    def variables(self) -> dict[str, str]:
        return {"DB_HOST": "127.0.0.1", "DB_PORT": str(self.port), "DB_NAME": self.name, "DB_USER": USER,
                "DB_PASSWORD": PASSWORD}

    def select(self, query: str) -> list[list[str]]:
        def read(cell: str) -> str:
            if cell.startswith("0x"):
                return "\\" + cell[1:].lower()
            return "" if cell == "NULL" else re.sub(r"\\(.)", lambda m: {"t": "\t", "n": "\n"}.get(m[1], m[1]), cell)
        return [list(map(read, line.split("\t"))) for line in self.client(f"USE {self.name}; {query}").split("\n")[:-1]]


EPOCH = datetime.datetime(1970, 1, 1)


def stored_time(stored: bytes) -> str:
    """Milliseconds, as the JDBC driver stores a time, or a text that SQL has put there."""
    return stored.decode() if b"-" in stored[1:] else str(EPOCH + datetime.timedelta(milliseconds=int(stored)))


for declared in ("date", "timestamp", "timestamptz"):
    sqlite3.register_converter(declared, stored_time)


class Sqlite(Translated):
    retargeting = [("<type>POSTGRESQL<", "<type>SQLITE<")]
    translation = Translated.translation + [
        (r"\b(big)?serial( PRIMARY KEY)?", "integer PRIMARY KEY AUTOINCREMENT"),
        (r"ALTER SEQUENCE t_id_seq RESTART WITH (\d+)", r"INSERT INTO sqlite_sequence VALUES ('t', \1 - 1)"),
        (r"name varchar\(8\) NOT NULL", r"\g<0> CHECK (length(name) <= 8)"),
        (r"(?s)(CREATE TABLE (\w+) (\(.*?\));.*CREATE TABLE \w+) LIKE \2", r"\1 \3"),
        (r"BEFORE UPDATE ON price .*", "AFTER UPDATE ON price BEGIN"
         " UPDATE price SET updates = OLD.updates + 1 WHERE rowid = NEW.rowid; END;"),
        (r"CREATE SCHEMA mart;", ""),
        (r"\bmart\b", "main"),
    ]

    @staticmethod
    @contextlib.contextmanager
    def server() -> Iterator[bool]:
        yield True

    def connect(self) -> contextlib.closing[sqlite3.Connection]:
        return contextlib.closing(sqlite3.connect(self.variables()["DB_NAME"], detect_types=sqlite3.PARSE_DECLTYPES))

    def create(self, setup: Path) -> None:
        with self.connect() as file:
            file.executescript("PRAGMA synchronous = OFF;" + self.translate(setup.read_text()))
            # The JDBC driver keeps a time as milliseconds.
            for table, column in file.execute("SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c"
                                              " WHERE c.type = 'date' OR c.type LIKE 'timestamp%'").fetchall():
                file.execute(f"UPDATE {table} SET {column} = round((julianday({column}) - 2440587.5) * 86400000)")
            file.commit()

    def drop(self) -> None:
        """It goes with the scratch folder."""

    def variables(self) -> dict[str, str]:
        unused = dict.fromkeys(["DB_HOST", "DB_PORT", "DB_USER", "DB_PASSWORD"], "")
        return unused | {"DB_NAME": str(self.scratch / "case.db")}

    def select(self, query: str) -> list[list[str]]:
        with self.connect() as file:
            return [["" if cell is None else f"\\x{cell.hex()}" if isinstance(cell, bytes) else str(cell)
                     for cell in row] for row in file.execute(query)]


DATABASES = {"postgresql": PostgreSql, "odbc": Odbc, "mariadb": MariaDb, "sqlite": Sqlite}
