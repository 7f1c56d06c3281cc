"""Usage: groups.py FOLDER OPTION...

Runs the sorting and grouping steps on seeded rows that span many blocks, and compares them with plain Python."""

import itertools
import json
import os
import random
import subprocess
import sys
from collections import namedtuple

Row = namedtuple("Row", "id key run number count")
TYPES = ["Integer", "String", "Integer", "Number", "Integer"]


def make_rows():
    dice = random.Random(1)
    stems = ["", "k", "K", "é", "É", "\uffee", "😀", "a stem that is longer than the head of a key/" * 2]
    run_lengths = [dice.choice([1, 1, 2, 7, 300]) for _ in range(200)]
    run_lengths.insert(100, 20_000)
    runs = [run % 3 for run, length in enumerate(run_lengths) for _ in range(length)]
    return [
        Row(
            index,
            dice.choice(stems) + str(dice.randrange(dice.choice([3, 9000]))) if dice.random() < 0.98 else None,
            run,
            dice.randrange(-(10**6), 10**6) / 100,
            dice.choice([None, 0, -1, 255, 256, -257, dice.randrange(-(2**40), 2**40)]),
        )
        for index, run in enumerate(runs)
    ]


def tags(**values):
    def text(value):
        return "".join(f"<field>{tags(**item)}</field>" for item in value) if isinstance(value, list) else value

    return "".join(f"<{tag}>{text(value)}</{tag}>" for tag, value in values.items())


def names(*fields):
    return [dict(name=field) for field in fields]


def aggregates(*specs):
    return [dict(aggregate=f"a{i}", type=t, subject=s, valuefield=v) for i, (t, s, v) in enumerate(specs)]


def text_order(text):
    return (text or "").encode("utf-16-be")


def totals(rows):
    keys = [row.key for row in rows if row.key]
    counts = [row.count for row in rows if row.count is not None]
    return [
        list(itertools.accumulate(row.number for row in rows))[-1],
        sum(counts) if counts else None,
        max(row.number for row in rows),
        min(keys, key=text_order, default=None),
        len({row.id for row in rows}),
        rows[-1].count,
    ]


TOTALS = aggregates(
    ("SUM", "number", ""),
    ("SUM", "count", ""),
    ("MAX", "number", ""),
    ("MIN", "key", ""),
    ("COUNT_DISTINCT", "id", ""),
    ("LAST_INCL_NULL", "count", ""),
)


def checks(rows):
    """Each is a step's type, its settings and its rows."""
    runs = [list(run) for _, run in itertools.groupby(rows, lambda row: row.run)]
    by_key = {}
    for row in rows:
        by_key.setdefault(row.key, []).append(row)

    yield "SortRows", tags(fields=[dict(name="key", ascending="Y")]), sorted(rows, key=lambda row: text_order(row.key))
    by_count = sorted(rows, key=lambda row: -(2**50) if row.count is None else row.count)
    yield (
        "SortRows",
        tags(fields=[dict(name="key", ascending="N", case_sensitive="N"), dict(name="count", ascending="Y")]),
        sorted(by_count, key=lambda row: text_order((row.key or "").lower()), reverse=True),
    )
    yield "SortRows", tags(fields=[dict(name="number", ascending="N")]), sorted(rows, key=lambda row: -row.number)
    yield "MemoryGroupBy", tags(group=names("key"), fields=TOTALS), [[key, *totals(g)] for key, g in by_key.items()]
    yield "GroupBy", tags(group=names("run"), fields=TOTALS), [[run[0].run, *totals(run)] for run in runs]
    yield (
        "GroupBy",
        tags(all_rows="Y", group=names("run"), fields=TOTALS + [dict(aggregate="c", type="CUM_SUM", subject="number")]),
        [
            [*row, *total, so_far]
            for run, total in zip(runs, map(totals, runs))
            for row, so_far in zip(run, itertools.accumulate(row.number for row in run))
        ],
    )
    yield "UniqueRowsByHashSet", tags(fields=names("key")), [group[0] for group in by_key.values()]
    yield "Unique", tags(count_rows="Y", count_field="n", fields=names("run")), [[*run[0], len(run)] for run in runs]
    yield (
        "AnalyticQuery",
        tags(group=names("run"), fields=aggregates(("LEAD", "key", 2), ("LAG", "id", 5000))),
        [
            [*row, run[i + 2].key if i + 2 < len(run) else None, run[i - 5000].id if i >= 5000 else None]
            for run in runs
            for i, row in enumerate(run)
        ],
    )


def main(folder, *options):
    os.makedirs(folder, exist_ok=True)
    os.chdir(folder)
    rows = make_rows()
    with open("in.csv", "w", encoding="utf-8") as data:
        data.writelines(",".join("" if value is None else str(value) for value in row) + "\n" for row in rows)
    fields = [dict(name=name, type=kind) for name, kind in zip(Row._fields, TYPES)]
    steps = [tags(name="in", type="CsvInput", distribute="N", filename="in.csv", separator=",", fields=fields)]
    hops, taps, expected = "", [], []
    for index, (kind, settings, result) in enumerate(checks(rows)):
        name = f"{kind}{index}"
        steps.append(tags(name=name, type=kind) + settings)
        hops += tags(hop=tags(**{"from": "in", "to": name, "enabled": "Y"}))
        taps += ["--tap", name, name]
        expected.append((name, result))
    with open("main.ktr", "w") as file:
        file.write(tags(transformation=tags(order=hops) + "".join(tags(step=step) for step in steps)))

    if subprocess.run(["ktrc", "run", "main.ktr", *taps, *options], check=False).returncode != 0:
        sys.exit(1)
    for name, result in expected:
        with open(name, encoding="utf-8") as tap:
            got = json.loads("[" + ",".join(tap) + "]")[1:]
        for line, (mine, theirs) in enumerate(itertools.zip_longest(got, map(list, result))):
            if mine != theirs:
                sys.exit(f"{name}, row {line}: got {mine}, expected {theirs}")


main(*sys.argv[1:])
