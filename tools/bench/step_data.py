"""The inputs of the workloads of single steps. Those that a step can write are left to it."""
import csv
import gzip
import itertools
import pathlib
import random
import struct
from typing import Iterator

from base_data import DAYS, MODES, STATES, WORDS, write_customers

Path = pathlib.Path
MILLION = 1_000_000
# A workload reads one of these numbers of rows.
MANY, SOME, FEW = MILLION, 50_000, 2_000
CUSTOMERS = 50_000
HEADER = "id batch customer ordered status mode sku quantity price discount note email card".split()

SCHEMA = """<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="Row"><complexType><sequence>
<element name="id" type="integer"/><element name="sku" type="string"/><element name="note" type="string"/>
</sequence></complexType></element></schema>"""
STYLESHEET = """<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform"><output method="text"/>
<template match="Row"><value-of select="concat(sku, ': ', note)"/></template></stylesheet>"""


def orders() -> Iterator[list[str]]:
    """In order of `id` and of `batch`, which about four rows share. A fifth of the discounts are null."""
    rng = random.Random(3)
    pick, roll = rng.choice, rng.randrange
    notes = [" ".join(rng.choices(WORDS, k=rng.randint(2, 6))) for _ in range(20_000)]
    batch = 0
    for n in range(MANY):
        batch += roll(4) == 0
        yield [str(n + 1), str(batch), str(roll(CUSTOMERS) + 1), pick(DAYS), pick(STATES), pick(MODES),
               f"sku-{roll(10**7):07}", str(roll(1, 50)), f"{roll(100, 99999) / 100:.2f}",
               f"0.{roll(11):02}" if roll(5) else "", pick(notes), f"{pick(WORDS)}{roll(999)}@{pick(MODES)}.example",
               f"{pick(['41', '52'])}{roll(10**14):014}"]


def write_dbase(path: Path, rows: list[list[str]]) -> None:
    columns = [("id", "N", 8, 0), ("sku", "C", 12, 0), ("price", "N", 8, 2), ("note", "C", 50, 0)]
    with path.open("wb") as out:
        out.write(struct.pack("<4BIHH20x", 3, 120, 1, 1, len(rows), 33 + 32 * len(columns),
                              1 + sum(column[2] for column in columns)))
        out.writelines(struct.pack("<11sc4xBB14x", name.encode(), kind.encode(), width, decimals)
                       for name, kind, width, decimals in columns)
        out.write(b"\r")
        out.writelines(f" {r[0]:>8}{r[6]:12}{r[8]:>8}{r[10]:50}".encode("latin-1") for r in rows)


def write_all(folder: Path) -> None:
    rows = list(orders())
    for count in (MANY, SOME, FEW):
        with (folder / f"orders-{count}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(itertools.chain([HEADER], rows[:count]))
    (folder / "orders.csv.gz").write_bytes(gzip.compress((folder / f"orders-{MANY}.csv").read_bytes(), 1))
    write_customers(folder / "customers.csv", CUSTOMERS, random.Random(4))
    write_dbase(folder / "orders.dbf", rows)
    texts = {
        "orders.txt": (f"{r[0]:>8}{r[3]}{r[6]:12}{r[8]:>8}\n" for r in rows),
        "orders.xml": ["<Rows>", *(f"<Row><id>{r[0]}</id><sku>{r[6]}</sku><price>{r[8]}</price><note>{r[10]}</note>"
                                   "</Row>\n" for r in rows[:SOME]), "</Rows>"],
        "orders.yaml": (f"- id: {r[0]}\n  sku: {r[6]}\n  note: {r[10]}\n" for r in rows[:SOME]),
        "messages.txt": (f"UNB+UNOA:1+{r[2]}+{r[5]}+200101:1200+{r[0]}'UNH+1+ORDERS:D:96A:UN'LIN+1++{r[6]}:EN'"
                         f"QTY+21:{r[7]}'UNT+4+1'UNZ+1+{r[0]}'\n" for r in rows[:SOME]),
        "row.xsd": [SCHEMA], "row.xsl": [STYLESHEET]}
    for name, lines in texts.items():
        (folder / name).write_text("".join(lines), encoding="utf-8")
    (folder / "files").mkdir(exist_ok=True)
    for row in rows[:FEW]:
        (folder / "files" / f"{row[0]}.txt").write_text(row[10], encoding="utf-8")
