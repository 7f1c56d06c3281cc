"""Start-up, compile time and memory: the figures that need no peer. Run it as `tools/bench/run limits`."""
import argparse
import hashlib
import itertools
import os
import pathlib
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from typing import Callable

import ktr
from bench import BUILD, Bench, Command
from ktr import Tags
from shaped_workloads import LARGE_ORDERS, ORDERS, PRICED, integer, money, text

Path = pathlib.Path
KTRC = BUILD / "bin" / "ktrc"


def seconds(command: Command) -> float:
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(command[0], tuple(command), os.environ), 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return time.perf_counter() - start


def medians(rounds: int, *timers: Callable[[], float]) -> list[float]:
    """The timers take turns."""
    return [statistics.median(times) for times in zip(*[[timer() for timer in timers] for _ in range(rounds)])]


def show(what: str, figure: str) -> None:
    print(f"| {what} | {figure} |", flush=True)


def long_chain(length: int) -> str:
    """Calculations, filters and conversions in turn, all of which reach the output."""
    steps: list[Tags] = []
    last = "price"
    for n in range(length - 2):
        if n % 3 == 0:
            step, last = ktr.multiply(f"f{n}", last, "discount"), f"f{n}"
        elif n % 3 == 1:
            step = ktr.keep(last, "<>", "Number", n)
        else:
            step = {"type": "SelectValues", "fields": {"meta": {"name": last, "type": "String",
                                                                "conversion_mask": "0.00"}}}
            last = "price"
        steps.append(step | {"name": f"Step {n}"})
    return ktr.transformation("chain", ktr.csv_input("orders.csv", ORDERS), *steps, ktr.text_output("chain", []))


def start_up(bench: Bench, work: Path) -> None:
    with (bench.data() / "orders.csv").open("rb") as orders:
        (work / "orders.csv").write_bytes(b"".join(orders.readline() for _ in range(11)))
    options = [f"-DDATA={work}", f"-DOUT={work}"]
    small = bench.compile("mapping")
    ours, nothing = medians(300, lambda: seconds([small, *options]), lambda: seconds(["/bin/true"]))
    show("`mapping` on ten rows, from start to exit", f"{ours * 1e3:.2f} ms, {ours / nothing:.1f}x `/bin/true`")
    show("Its executable", f"{small.stat().st_size / 1e6:.2f} MB")

    os.environ["XDG_CACHE_HOME"] = str(work / "cache")
    for length in (10, 300):
        (work / f"{length}.ktr").write_text(long_chain(length))

    def cold() -> float:
        shutil.rmtree(work / "cache", ignore_errors=True)
        return seconds([KTRC, "run", work / "10.ktr", *options])

    times = medians(9, cold, lambda: seconds([KTRC, "run", work / "10.ktr", *options]))
    show("`ktrc run` of ten steps", f"{times[0]:.2f} s cold, {times[1] * 1e3:.1f} ms cached")
    times = medians(3, lambda: seconds([KTRC, "build", work / "300.ktr", "-o", work / "300"]))
    show("`ktrc build` of 300 steps", f"{times[0]:.1f} s")

    flat = bench.compile("flat")
    times = medians(21, lambda: bench.time_ktrc(small, work), lambda: bench.time_ktrc(flat, work))
    show("`mapping` against the same steps written flat", f"{times[0] / times[1] - 1:+.1%}")


def checking(_: Bench, work: Path) -> None:
    """Of the files under KTRC_BENCH_SOURCES. The default is the conformance cases, which are smaller than Spoon's."""
    folder = Path(os.environ.get("KTRC_BENCH_SOURCES", Path(__file__).parents[2] / "test" / "conformance"))
    cases = sorted(folder.resolve().rglob("*.ktr"))
    files = list(itertools.islice(itertools.cycle(cases), 1000))

    def check() -> float:
        start = time.perf_counter()
        verdicts = subprocess.run([KTRC, "check", "--json", *files], cwd=work, stdout=subprocess.PIPE).stdout
        if len(verdicts.splitlines()) != len(files):
            sys.exit("ktrc check failed")
        return time.perf_counter() - start

    megabytes = sum(file.stat().st_size for file in files) / 1e6
    show(f"`ktrc check` of 1,000 files, {megabytes:.0f} MB", f"{medians(5, check)[0]:.1f} s")


def row_by_row(_: Bench, work: Path) -> None:
    """The called transformation reads its row and a parameter, and gives a result row."""
    def numbers(count: int) -> list[Tags]:
        return [{"name": "Rows", "type": "RowGenerator", "limit": count},
                {"name": "Number", "type": "Sequence", "valuename": "n", "use_counter": "Y", "start_at": 1,
                 "increment_by": 1, "max_value": 10**9}]

    to_result: Tags = {"name": "Give", "type": "RowsToResult"}
    (work / "each.ktr").write_text(ktr.transformation(
        "each", {"name": "Take", "type": "RowsFromResult"},
        {"name": "Read N", "type": "GetVariable",
         "fields": {"field": {"name": "m", "variable": "${N}", "type": "Integer"}}},
        ktr.multiply("square", "n", "m"), to_result))
    executor: Tags = {"name": "Run", "type": "TransExecutor", "filename": work / "each.ktr", "group_size": 1,
                      "parameters": {"variablemapping": {"variable": "N", "field": "n"}}}
    entry = ktr.run_entry("each", exec_per_row="Y", parameters={"parameter": {"name": "N", "stream_name": "n"}})

    def measure(file: str, count: int) -> tuple[float, float]:
        (work / "list.ktr").write_text(ktr.transformation("list", *numbers(count), to_result))
        (work / "job.kjb").write_text(ktr.job("job", ktr.run_entry("list"), entry))
        (work / "executor.ktr").write_text(ktr.transformation("executor", *numbers(count), executor))
        seconds([KTRC, "build", work / file, "-o", work / "built"])
        taken, = medians(3, lambda: seconds(["/usr/bin/time", "-f%M", f"-o{work}/peak", work / "built"]))
        return taken / count * 1e6, int((work / "peak").read_text()) / 1024

    for file, what in [("job.kjb", "A job entry"), ("executor.ktr", "An executor")]:
        (few, few_peak), (many, many_peak) = measure(file, 10_000), measure(file, 100_000)
        show(f"{what} that runs a transformation for each of 100,000 rows",
             f"{many:.1f} µs a run, {many_peak:.0f} MiB; for 10,000 rows, {few:.1f} µs and {few_peak:.0f} MiB")


def repeat(source: Path, target: Path, times: int, head_lines: int, tail: bytes = b"") -> None:
    *head, body = source.read_bytes().removesuffix(tail).split(b"\n", head_lines)
    with target.open("wb") as out:
        out.writelines([b"\n".join([*head, b""]), *[body] * times, tail])


def run_large(executable: Path, data: Path, work: Path, *options: str) -> tuple[float, float, str]:
    """Seconds, peak MiB, and a digest of the output."""
    spill = work / "spill"
    spill.mkdir(exist_ok=True)
    taken = seconds(["/usr/bin/time", "-f%M", f"-o{work}/peak", executable, f"-DDATA={data}", f"-DOUT={work}",
                     f"-Djava.io.tmpdir={spill}", *options])
    spill.rmdir()
    output = work / f"{executable.name}.csv"
    with output.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    output.unlink()
    return taken, int((work / "peak").read_text()) / 1024, digest


def spilling_workloads() -> dict[str, str]:
    read = ktr.csv_input("orders.csv", ORDERS)

    def number(up_to: int) -> Tags:
        return {"name": "Number", "type": "Sequence", "valuename": "key", "use_counter": "Y", "start_at": 1,
                "increment_by": 1, "max_value": up_to, "distribute": "N"}

    group = {"name": "Total", "type": "MemoryGroupBy", "group": {"field": {"name": "key"}},
             "fields": {"field": {"aggregate": "total", "subject": "price", "type": "SUM"}}}
    lookup = {"name": "Find", "type": "StreamLookup", "from": "Number", "lookup": {
        "key": {"name": "id", "field": "key"}, "value": {"name": "note", "rename": "found", "type": "String"}}}
    join = {"name": "Join", "type": "MergeJoin", "join_type": "INNER", "step1": "Number", "step2": "Keep",
            "keys_1": {"key": "key"}, "keys_2": {"key": "key"}}
    return {
        "group": ktr.transformation("group", read, number(10**7), group,
                                    ktr.text_output("group", [integer("key"), money("total")])),
        "self-lookup": ktr.transformation(
            "self-lookup", read, number(10**9), LARGE_ORDERS[0], lookup,
            ktr.text_output("self-lookup", [integer("id"), text("found")]),
            hops=[("Read", "Number"), ("Number", "Keep"), ("Number", "Find"), ("Keep", "Find"), ("Find", "Write")]),
        "self-join": ktr.transformation(
            "self-join", read, number(10**9), LARGE_ORDERS[0], join, ktr.text_output("self-join", PRICED[:2]),
            hops=[("Read", "Number"), ("Number", "Keep"), ("Number", "Join"), ("Keep", "Join"), ("Join", "Write")]),
    }


def large_inputs(bench: Bench) -> Path:
    large = bench.folder / "large"
    if not (large / "complete").exists():
        large.mkdir(exist_ok=True)
        repeat(bench.data() / "orders.csv", large / "orders.csv", 10, 1)
        repeat(bench.data() / "countries.xml", large / "countries.xml", 50, 2, b"</world>\n")
        shutil.copy(bench.data() / "customers.csv", large)
        (large / "complete").touch()
    return large


def streaming(bench: Bench, work: Path) -> None:
    large = large_inputs(bench)
    for workload, times in [("transform", 10), ("mapping", 10), ("aggregate", 10), ("lookup", 10), ("xml", 50)]:
        executable = bench.compile(workload)
        # The best of two, as the first may fill the page cache.
        usual, more = (min(run_large(executable, data, work) for _ in range(2)) for data in (bench.data(), large))
        show(f"`{workload}` on {times} times the input", f"{more[0] / usual[0]:.1f}x the time, {more[1]:.0f} MiB")


def spilling(bench: Bench, work: Path) -> None:
    executables = [bench.compile("sort")]
    for name, source in spilling_workloads().items():
        (work / f"{name}.ktr").write_text(source)
        seconds([KTRC, "build", work / f"{name}.ktr", "-o", work / name])
        executables.append(work / name)
    for executable in executables:
        free = run_large(executable, large_inputs(bench), work)
        held = run_large(executable, large_inputs(bench), work, "--memory", "256M")
        if free[2] != held[2]:
            sys.exit(f"{executable.name} gives another output under --memory")
        show(f"`{executable.name}` of 3.6 GB", f"{free[0]:.0f} s and {free[1]:.0f} MiB; "
                                               f"with `--memory 256M`, {held[0]:.0f} s and {held[1]:.0f} MiB")


def main() -> None:
    parts = {"start-up": start_up, "checking": checking, "row-by-row": row_by_row, "streaming": streaming,
             "spilling": spilling}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help="by default all: " + ", ".join(parts))
    parser.add_argument("--folder", type=Path, required=True, help="for the data and the executables")
    options = parser.parse_args()
    print("| What | Figure |\n|---|---|")
    for part in options.parts:
        with tempfile.TemporaryDirectory(dir=options.folder if part == "spilling" else "/dev/shm") as work:
            parts[part](Bench(options.folder.resolve(), 1, 1), Path(work).resolve())


if __name__ == "__main__":
    main()
