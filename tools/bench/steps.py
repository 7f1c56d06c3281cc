"""The CPU time that each step type takes for a row, worst first. Run it as `tools/bench/run steps`."""
import argparse
import os
import pathlib
import subprocess
import sys
import tempfile

import step_data
from bench import BUILD
from step_workloads import CALLED_FILES, LEFT_OUT, WORKLOADS

Path = pathlib.Path
KTRC = BUILD / "bin" / "ktrc"
BASELINE = "Dummy"


def step_type(workload: str) -> str:
    return workload.split()[0]


def require_every_type() -> None:
    listed = {line.split("\t")[0] for line in subprocess.check_output([KTRC, "steps"], text=True).splitlines()}
    if missing := listed - set(map(step_type, WORKLOADS)) - set(" ".join(LEFT_OUT.values()).split()):
        sys.exit("step_workloads.py has neither a workload nor a reason for " + ", ".join(sorted(missing)))


class Timer:
    def __init__(self, folder: Path, out: Path, rounds: int):
        self.folder, self.out, self.rounds = folder, out, rounds
        self.data = folder / "data"
        self.nanoseconds: dict[str, float] = {}
        if not (self.data / "complete").exists():
            self.data.mkdir(parents=True, exist_ok=True)
            step_data.write_all(self.data)
            (self.data / "complete").touch()
        for name, source in CALLED_FILES.items():
            (folder / name).write_text(source)

    def cpu_seconds(self, executable: Path) -> float:
        rows, log = self.out / "rows.csv", self.out / "log"
        rows.unlink(missing_ok=True)
        with log.open("w") as file:
            process = subprocess.Popen([executable, f"-DDATA={self.data}", f"-DOUT={self.out}", "--threads", "1"],
                                       stdout=file, stderr=file)
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"{executable.name} failed:\n{log.read_text()[-1000:]}")
        with rows.open("rb") as written:
            if not (written.readline() and written.readline()):
                sys.exit(f"{executable.name} gave no rows")
        return float(usage.ru_utime + usage.ru_stime)

    def measure(self, name: str) -> float:
        """Nanoseconds for each row read, in the best of the rounds."""
        if name not in self.nanoseconds:
            workload, executable = WORKLOADS[name], self.folder / name.replace(" ", "-")
            if workload.after:
                self.measure(workload.after)
            source = executable.with_suffix(".ktr")
            source.write_text(workload.transformation())
            subprocess.run([KTRC, "build", source, f"-DDATA={self.data}", f"-DOUT={self.out}", "-o", executable],
                           check=True)
            self.nanoseconds[name] = min(self.cpu_seconds(executable) for _ in range(self.rounds)) / workload.rows * 1e9
        return self.nanoseconds[name]


def print_table(costs: dict[str, float], columns: int = 3) -> None:
    cells = [name + (f" ({rows:,} rows)" if (rows := WORKLOADS[name].rows) < step_data.MANY else "") + f" | {cost:,.0f}"
             for name, cost in sorted(costs.items(), key=lambda item: -item[1])]
    height = -(-len(cells) // columns)
    print("| Step | ns a row " * columns + "|\n" + "|---|--:" * columns + "|")
    for line in range(height):
        print("| " + " | ".join(cells[line::height]) + " |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("types", nargs="*", help="by default all")
    parser.add_argument("--folder", type=Path, required=True, help="for the data and the executables")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    require_every_type()
    if unknown := set(options.types) - set(map(step_type, WORKLOADS)):
        parser.error("no workload for " + ", ".join(sorted(unknown)))
    with tempfile.TemporaryDirectory(dir="/dev/shm") as out:
        timer = Timer(options.folder.resolve() / "steps", Path(out), options.rounds)
        baseline = timer.measure(BASELINE)
        print_table({name: timer.measure(name) - baseline for name in WORKLOADS
                     if not options.types or step_type(name) in options.types})
    print(f"\nOn one thread, above the {baseline:.0f} ns of reading a row and writing one field. A figure includes "
          "writing the step's results.")
    if not options.types:
        for reason, types in LEFT_OUT.items():
            print(f"Left out, as {reason}: {', '.join(types.split())}.")


if __name__ == "__main__":
    main()
