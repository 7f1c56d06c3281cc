"""The inputs of the workloads of other shapes. Most are the orders of base_data, saved another way."""
import csv
import itertools
import json
import pathlib
import random
from typing import Iterator

from base_data import DAYS, MODES, WORDS

Path = pathlib.Path
WIDE_COLUMNS = 200


def orders(folder: Path, count: int) -> Iterator[list[str]]:
    """The header, then that many rows."""
    with (folder / "orders.csv").open(encoding="utf-8", newline="") as file:
        yield from itertools.islice(csv.reader(file), count + 1)


def write_quoted(folder: Path, count: int) -> None:
    with (folder / "quoted.csv").open("w", encoding="utf-8", newline="") as file:
        out = csv.writer(file, delimiter=";", quoting=csv.QUOTE_ALL, lineterminator="\r\n")
        for number, row in enumerate(orders(folder, count)):
            note = row[9].replace(" ", "\n" if number % 10 == 1 else ' "x" ' if number % 50 == 2 else " ", 1)
            out.writerow([*row[:7], row[7].replace(".", ","), row[8].replace(".", ","), note])


def write_windows(folder: Path, count: int) -> None:
    with (folder / "windows.csv").open("w", encoding="cp1252", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(orders(folder, count))


def write_small_files(folder: Path, files: int) -> None:
    (folder / "small").mkdir(exist_ok=True)
    rows = orders(folder, files * 50)
    header = next(rows)
    for number in range(files):
        with (folder / "small" / f"orders-{number:06}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([header, *itertools.islice(rows, 50)])


def write_wide(folder: Path, count: int, rng: random.Random) -> None:
    kinds = [[str(n) for n in range(10_000)], [f"{n / 100:.2f}" for n in range(100_000)], WORDS, DAYS]
    with (folder / "wide.csv").open("w", encoding="utf-8") as out:
        out.write(",".join(f"c{n}" for n in range(WIDE_COLUMNS)) + "\n")
        columns = [rng.choices(kinds[n % 4], k=count) for n in range(WIDE_COLUMNS)]
        out.writelines(",".join(row) + "\n" for row in zip(*columns))


def write_events(folder: Path, count: int, rng: random.Random) -> None:
    # The hour in which clocks change is left out, because the engines disagree about it.
    times = [f"{h:02}:{m:02}:{rng.randrange(60):02}" for h in range(24) if h != 2 for m in range(60)]
    with (folder / "events.csv").open("w", encoding="utf-8") as out:
        out.write("id,at\n")
        out.writelines(f"{n},{rng.choice(DAYS)} {rng.choice(times)}\n" for n in range(count))


def write_shipments(folder: Path, count: int, rng: random.Random) -> None:
    with (folder / "shipments.csv").open("w", encoding="utf-8") as out:
        out.write("order_id,carrier,shipped\n")
        for n in range(count):
            for _ in range(rng.choice([0, 0, 1, 1, 2])):
                out.write(f"{n + 1},{rng.choice(WORDS)},{rng.choice(DAYS)}\n")


def write_documents(folder: Path, count: int) -> None:
    rows = list(orders(folder, count))[1:]
    with (folder / "orders.json").open("w", encoding="utf-8") as out:
        out.write("[\n" + ",\n".join(json.dumps(
            {"id": int(r[0]), "status": r[3], "item": {"sku": r[5], "quantity": int(r[6]), "price": float(r[7])},
             "note": r[9]}, ensure_ascii=False) for r in rows) + "\n]\n")
    with (folder / "documents.txt").open("w", encoding="utf-8") as out:
        out.writelines(f"<order id='{r[0]}'><status>{r[3]}</status><item><sku>{r[5]}</sku><quantity>{r[6]}</quantity>"
                       f"</item><note>{r[9]}</note></order>\n" for r in rows)


def write_readings(folder: Path, stations: int, rng: random.Random) -> None:
    with (folder / "readings.xml").open("w", encoding="utf-8") as out:
        out.write('<?xml version="1.0" encoding="UTF-8"?>\n<m:network xmlns:m="urn:example:meters">\n')
        for n in range(stations):
            out.write(f'<m:station id="{n}" name="{rng.choice(WORDS)}">\n')
            for _ in range(rng.randint(10, 30)):
                out.write(f' <m:reading day="{rng.choice(DAYS)}" kind="{rng.choice(MODES[:3])}" '
                          f'value="{rng.randrange(100_000)}" unit="kWh" by="{rng.choice(WORDS)}" checked="yes"/>\n')
            out.write("</m:station>\n")
        out.write("</m:network>\n")


def write_all(folder: Path, scale: float) -> None:
    rng = random.Random(2)
    million = int(1_000_000 * scale)
    write_quoted(folder, 2 * million)
    write_windows(folder, 2 * million)
    write_small_files(folder, million // 100)
    write_wide(folder, million // 5, rng)
    write_events(folder, 4 * million, rng)
    write_shipments(folder, 4 * million, rng)
    write_documents(folder, million)
    write_readings(folder, million // 20, rng)
