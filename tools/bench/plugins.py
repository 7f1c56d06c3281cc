"""What plugins cost, used and unused. Run it as `tools/bench/run plugins`."""
import argparse
import os
import pathlib
import sys
import tempfile

import ktr
from bench import Bench
from ktr import Tags
from limits import KTRC, long_chain, medians, seconds, show
from shaped_workloads import ORDERS, integer, money

Path = pathlib.Path
UNUSED = 200
PLUGIN = """#include <ktrc/plugin.h>
struct %s Net {
  void row(double price, double discount, int64_t quantity, double &net) const {
    const double gross = price * quantity;
    net = gross - gross * discount;
  }
};
"""


def annotated(plugin_id: str) -> str:
    return PLUGIN % f'KTRC_PLUGIN(Step, "{plugin_id}", "Net price", "Transform", "Takes off the discount")'


def against_calculator(bench: Bench, work: Path) -> None:
    (work / "used").mkdir()
    (work / "used" / "net.cpp").write_text(annotated("Net"))
    sums = [("gross", "MULTIPLY", "price", "quantity"), ("off", "MULTIPLY", "gross", "discount"),
            ("net", "SUBTRACT", "gross", "off")]
    calculator = {"type": "Calculator", "calculation": [
        {"field_name": name, "calc_type": kind, "field_a": a, "field_b": b, "value_type": "Number"}
        for name, kind, a, b in sums]}
    steps: dict[str, Tags] = {"plugin": {"type": "Net"}, "calculator": calculator}
    for name, step in steps.items():
        # Few rows are written, so that the step is as much of the work as it can be.
        (work / f"{name}.ktr").write_text(ktr.transformation(
            name, ktr.csv_input("orders.csv", ORDERS), {"name": "Net"} | step, ktr.keep("net", ">", "Number", 45000),
            ktr.text_output(name, [integer("id"), money("net")])))
        seconds([KTRC, "build", work / f"{name}.ktr", "-o", work / name, "--plugin-path", work / "used"])
    ours, built_in = medians(bench.rounds, lambda: bench.time_ktrc(work / "plugin", work, "--threads", "1"),
                             lambda: bench.time_ktrc(work / "calculator", work, "--threads", "1"))
    if (work / "plugin.csv").read_bytes() != (work / "calculator.csv").read_bytes():
        sys.exit("the plugin and Calculator disagree")
    show("A plugin step against the same work in Calculator", f"{ours / built_in - 1:+.1%}")

    def build() -> float:
        return seconds([KTRC, "build", work / "plugin.ktr", "-o", work / "plugin", "--plugin-path", work / "used"])

    def build_changed() -> float:
        with (work / "used" / "net.cpp").open("a") as source:
            source.write("\n")
        return build()

    changed, cached = medians(3, build_changed, build)
    show("`ktrc build` with that plugin", f"{changed:.2f} s after a change, {cached:.2f} s with it cached")


def unused(bench: Bench, work: Path) -> None:
    """Half are annotated, and half declared in XML."""
    for n in range(UNUSED):
        folder = work / "unused" / "steps" / f"net{n}"
        folder.mkdir(parents=True)
        (folder / "Net.cpp").write_text(annotated(f"Net{n}") if n % 2 else PLUGIN % "")
        if n % 2 == 0:
            (folder / "plugin.xml").write_text(f'<plugin id="Net{n}" classname="Net" description="Net price"/>')
    (work / "chain.ktr").write_text(long_chain(10))

    def build(path: str) -> float:
        return seconds([KTRC, "build", work / "chain.ktr", "-o", work / f"{path}.exe", "--plugin-path", work / path])

    many, none = medians(bench.rounds, lambda: build("unused"), lambda: build("none"))
    growth = (work / "unused.exe").stat().st_size - (work / "none.exe").stat().st_size
    show(f"{UNUSED} unused plugins", f"{(many - none) * 1e3:+.1f} ms to a warm `ktrc build`, {growth:+} bytes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, required=True, help="for the data")
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--rounds", type=int, default=31)
    options = parser.parse_args()
    print("| What | Figure |\n|---|---|")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as work:
        os.environ["XDG_CACHE_HOME"] = f"{work}/cache"
        for part in against_calculator, unused:
            part(Bench(options.folder.resolve(), options.scale, options.rounds), Path(work))


if __name__ == "__main__":
    main()
