"""Times ktrc beside DuckDB, Polars and pugixml. Run it through tools/bench/run."""
import argparse
import csv
import dataclasses
import hashlib
import itertools
import math
import os
import pathlib
import statistics
import subprocess
import sys
import tempfile
import time
from typing import Union

import base_data
import report
import shaped_data
import shaped_workloads

Path = pathlib.Path
Command = list[Union[str, Path]]
HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"
THREADS: dict[str, list[str]] = {"one thread": ["--threads", "1"], "ktrc": []}
GROUPS = {
    "basic": ["xml", "transform", "mapping", "aggregate", "lookup", "sort"],
    "shaped": ["quoted", "windows-1252", "text-input", "wide", "many-groups", "time-zone", "merge-join", "regex",
               "json", "xml-attributes", "xml-in-field", "small-files"],
    "script": ["formula", "script", "script-loop"],
    "interpreted": ["interpreted"],
}


def agree(ours: Path, theirs: Path) -> bool:
    """Headers and row order may differ, and so may the last digits of a sum."""
    a, b = (path.read_bytes().partition(b"\n")[2] for path in (ours, theirs))
    if a == b or sorted(a.splitlines()) == sorted(b.splitlines()):
        return len(a) > 0
    cells = [itertools.chain.from_iterable(csv.reader(text.decode().splitlines())) for text in (a, b)]
    try:
        return all(x == y or math.isclose(float(x), float(y), rel_tol=1e-9) for x, y in zip(*cells, strict=True))
    except ValueError:
        return False


@dataclasses.dataclass
class Bench:
    folder: Path
    scale: float
    rounds: int

    def data(self) -> Path:
        data = self.folder / f"data-{self.scale:g}"
        if not (data / "complete").exists():
            data.mkdir(parents=True, exist_ok=True)
            base_data.write_all(data, self.scale)
            shaped_data.write_all(data, self.scale)
            (data / "complete").touch()
        return data

    def compile(self, workload: str) -> Path:
        source, executable = HERE / "workloads" / f"{workload}.ktr", self.folder / workload
        if not source.exists():
            source = executable.with_suffix(".ktr")
            source.write_text(shaped_workloads.transformations()[workload])
        subprocess.run([BUILD / "bin" / "ktrc", "build", source, "-o", executable], check=True)
        return executable

    def peers(self, workload: str) -> dict[str, Command]:
        if workload.startswith("xml"):
            return {"pugixml": [self.folder / "pugixml_peer"]}
        return {"DuckDB": [sys.executable, HERE / "duckdb_peer.py"],
                "Polars": [sys.executable, HERE / "polars_peer.py"]}

    def time_ktrc(self, executable: Path, out: Path, *options: str, prefix: tuple[str, ...] = ()) -> float:
        """The whole process, from start to exit."""
        (out / f"{executable.name}.csv").unlink(missing_ok=True)
        zone = "Europe/Berlin" if executable.name == "time-zone" else "UTC"
        command: Command = [*prefix, executable, f"-DDATA={self.data()}", f"-DOUT={out}", *options]
        start = time.perf_counter()
        subprocess.run(command, check=True, env=os.environ | {"TZ": zone})
        return time.perf_counter() - start

    def check_digest(self, output: Path) -> None:
        digests = dict(line.split()[::-1] for line in (HERE / "workloads" / "SHA256SUMS").read_text().splitlines())
        if self.scale == 1 and digests.get(output.name) not in (None, hashlib.sha256(output.read_bytes()).hexdigest()):
            sys.exit(f"{output.name} is not what PDI writes")

    def measure(self, workload: str, group: str, out: Path) -> report.Result:
        executable, name = self.compile(workload), f"{workload}.csv"
        (out / "peer").mkdir()
        times: dict[str, list[float]] = {}
        # The first round warms the page cache and checks the outputs.
        for turn in range(self.rounds + 1):
            for engine, options in THREADS.items():
                times.setdefault(engine, []).append(self.time_ktrc(executable, out, *options))
                if turn == 0:
                    self.check_digest(out / name)
            for peer, command in self.peers(workload).items():
                printed = subprocess.check_output([*command, workload, self.data(), out / "peer"])
                times.setdefault(peer, []).append(float(printed))
                if turn == 0 and not agree(out / name, out / "peer" / name):
                    sys.exit(f"ktrc and {peer} disagree on {workload}")
                (out / "peer" / name).unlink()
        self.time_ktrc(executable, out, prefix=("/usr/bin/time", "-f%M", f"-o{out}/peak"))
        medians = {engine: statistics.median(seconds[1:]) for engine, seconds in times.items()}
        return report.Result(workload, group, medians, int((out / "peak").read_text()) / 1024)


def main() -> None:
    known = {workload: group for group, workloads in GROUPS.items() for workload in workloads}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=list(known), help="by default all: " + ", ".join(known))
    parser.add_argument("--folder", type=Path, required=True, help="for the data and the executables")
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--chart", type=Path, help="an SVG file to write")
    options = parser.parse_args()
    bench = Bench(options.folder.resolve(), options.scale, options.rounds)

    print(report.HEADING)
    results = []
    for workload in options.workloads:
        with tempfile.TemporaryDirectory(dir="/dev/shm") as out:
            results.append(bench.measure(workload, known[workload], Path(out)))
        print(report.row(results[-1]), flush=True)
    print("\n" + report.means(results))
    if options.chart:
        options.chart.write_text(report.chart(results))


if __name__ == "__main__":
    main()
