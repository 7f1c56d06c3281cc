"""Times the database steps beside each server's own bulk copy. Run it as `tools/bench/run databases`."""
import argparse
import csv
import pathlib
import random
import statistics
import subprocess
import sys
import tempfile
import time
from typing import Any, Callable, Iterable, Optional

import base_data
import ktr
from ktr import Tags
from servers import MariaDb, Postgres, Server
from shaped_workloads import ORDERS, integer

Path = pathlib.Path
KTRC = Path(__file__).resolve().parents[2] / "build" / "bin" / "ktrc"
SERVERS = {"postgresql": Postgres, "mariadb": MariaDb}
TABLES = """CREATE TABLE orders (id bigint, customer bigint, ordered date, status varchar(10), mode varchar(10),
    sku varchar(12), quantity bigint, price double precision, discount double precision, note varchar(80));
    CREATE TABLE latest (customer bigint PRIMARY KEY, id bigint, price double precision)"""
READ = ktr.csv_input("orders.csv", ORDERS)
BY_CUSTOMER = {"table": "latest", "key": {"name": "customer", "field": "customer", "condition": "="}}
WORKLOADS: dict[str, list[Tags]] = {
    "db-load": [READ, {"name": "Load", "type": "TableOutput", "connection": "db", "table": "orders", "commit": 10000,
                       "truncate": "Y", "use_batch": "Y"}],
    "db-extract": [{"name": "Query", "type": "TableInput", "connection": "db", "sql": "SELECT * FROM orders"},
                   ktr.text_output("db-extract", ORDERS)],
    "db-upsert": [READ, {"name": "Upsert", "type": "InsertUpdate", "connection": "db", "commit": 10000,
                         "lookup": BY_CUSTOMER | {"value": [
                             {"name": name, "rename": name, "update": "N" if name == "customer" else "Y"}
                             for name in ("customer", "id", "price")]}}],
    "db-lookup": [READ, {"name": "Look up", "type": "DBLookup", "connection": "db", "cache": "N",
                         "lookup": BY_CUSTOMER | {"value": {"name": "id", "rename": "latest", "type": "Integer"}}},
                  ktr.text_output("db-lookup", [integer("id"), integer("latest")])],
}


def rows_of(path: Path) -> Iterable[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        file.readline()
        yield from csv.reader(file)


def checksum(rows: Iterable[Iterable[Any]]) -> int:
    """The order of the rows does not matter."""
    return sum(hash(tuple(row)) for row in rows)


class Session:
    """The workloads on one server, in their order."""

    def __init__(self, server: Server, data: Path, out: Path, rounds: int) -> None:
        self.server, self.data, self.out, self.rounds = server, data, out, rounds
        self.orders = data / "orders.csv"
        server.sql(TABLES)

    def time(self, command: list[Any], before: str = "") -> float:
        if before:
            self.server.sql(before)
        with (self.out / "printed").open("wb") as printed:
            start = time.perf_counter()
            subprocess.run(["/usr/bin/time", "-f%M", f"-o{self.out}/peak", *command], check=True, stdout=printed,
                           env=self.server.environment() | {"TZ": "UTC"})
            return time.perf_counter() - start

    def copy_in(self) -> float:
        statement = (rf"\copy orders FROM '{self.orders}' CSV HEADER" if isinstance(self.server, Postgres) else
                     f"LOAD DATA LOCAL INFILE '{self.orders}' INTO TABLE orders CHARACTER SET utf8mb4 "
                     "FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '\"' IGNORE 1 LINES")
        return self.time(self.server.client(statement), before="TRUNCATE orders")

    def copy_out(self) -> float:
        statement = r"\copy orders TO STDOUT CSV" if isinstance(self.server, Postgres) else "SELECT * FROM orders"
        return self.time(self.server.client(statement))

    def measure(self, workload: str, before: str = "", peer: Optional[Callable[[], float]] = None,
                copy_seconds: float = 0) -> float:
        """Prints a row, and gives the time of the copy. Without a `peer` it runs once, beside `copy_seconds`."""
        source, program = self.out / f"{workload}.ktr", self.out / workload
        source.write_text(ktr.transformation(workload, *WORKLOADS[workload], connection=self.server.connection()))
        subprocess.run([KTRC, "build", source, "-o", program], check=True, env=self.server.environment())
        theirs, ours = [], []
        for _ in range(self.rounds if peer else 1):
            theirs.append(peer() if peer else copy_seconds)
            ours.append(self.time([program, f"-DDATA={self.data}", f"-DOUT={self.out}"], before))
        seconds, copy_seconds = statistics.median(ours), statistics.median(theirs)
        print(f"| {type(self.server).__name__} | {workload} | {seconds:.2f} | {copy_seconds:.2f} "
              f"| {seconds / copy_seconds:.2f}x | {int((self.out / 'peak').read_text()) / 1024:.0f} |", flush=True)
        return copy_seconds

    def check(self, workload: str, found: Iterable[Iterable[Any]], expected: Iterable[Iterable[Any]]) -> None:
        if checksum(found) != checksum(expected):
            sys.exit(f"{workload} gives a wrong result on {type(self.server).__name__}")

    def copies(self) -> float:
        load_seconds = self.measure("db-load", "TRUNCATE orders", self.copy_in)
        # The first reader of new rows marks them as committed.
        self.server.sql("SELECT count(*) FROM orders")
        self.measure("db-extract", peer=self.copy_out)
        self.check("db-load or db-extract", rows_of(self.out / "db-extract.csv"), rows_of(self.orders))
        return load_seconds

    def keyed(self, load_seconds: float) -> None:
        latest = {row[1]: (row[0], float(row[7])) for row in rows_of(self.orders)}
        self.measure("db-upsert", copy_seconds=load_seconds)
        stored = self.server.sql("SELECT * FROM latest")
        self.check("db-upsert", ((key, (id, float(price))) for key, id, price in stored), latest.items())
        self.measure("db-lookup", copy_seconds=load_seconds)
        self.check("db-lookup", rows_of(self.out / "db-lookup.csv"),
                   ((row[0], latest[row[1]][0]) for row in rows_of(self.orders)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("servers", nargs="*", default=list(SERVERS), help="by default all: " + ", ".join(SERVERS))
    parser.add_argument("--folder", type=Path, required=True, help="for the data")
    parser.add_argument("--scale", type=float, default=1, help="in millions of rows")
    parser.add_argument("--rounds", type=int, default=3, help="of loading and extracting")
    parser.add_argument("--copies-only", action="store_true", help="leave out db-upsert and db-lookup")
    options = parser.parse_args()
    data = options.folder.resolve() / f"orders-{options.scale:g}"
    if not (data / "orders.csv").exists():
        data.mkdir(parents=True, exist_ok=True)
        base_data.write_orders(data / "part", int(1e6 * options.scale), int(50_000 * options.scale), random.Random(1))
        (data / "part").rename(data / "orders.csv")

    print("| Server | Workload | ktrc | Bulk copy | Ratio | Peak MiB |\n" + "|---" * 6 + "|")
    for name in options.servers:
        with SERVERS[name]() as server, tempfile.TemporaryDirectory(dir=data) as out:
            session = Session(server, data, Path(out), options.rounds)
            load_seconds = session.copies()
            if not options.copies_only:
                session.keyed(load_seconds)


if __name__ == "__main__":
    main()
