"""The benchmark's table and chart."""
import dataclasses
import statistics

PEERS = ["DuckDB", "Polars", "pugixml"]


@dataclasses.dataclass
class Result:
    workload: str
    group: str
    # The median for each engine that does the workload, and for "ktrc" and "one thread".
    seconds: dict[str, float]
    peak_mib: float

    def ratio(self) -> float:
        return min(self.seconds[peer] for peer in PEERS if peer in self.seconds) / self.seconds["ktrc"]


HEADING = ("| Workload | ktrc | " + " | ".join(PEERS) + " | Speed-up | Over one thread | Peak MiB |\n"
           + "|---" * 8 + "|")


def row(result: Result) -> str:
    seconds = result.seconds
    times = [f"{seconds[engine]:.3f}" if engine in seconds else "" for engine in ["ktrc", *PEERS]]
    return (f"| {result.workload} | {' | '.join(times)} | {result.ratio():.1f}x "
            f"| {seconds['one thread'] / seconds['ktrc']:.2f}x | {result.peak_mib:.0f} |")


def means(results: list[Result]) -> str:
    groups = {result.group: [r.ratio() for r in results if r.group == result.group] for result in results}
    return "\n".join(f"Geometric mean of the {group} workloads: {statistics.geometric_mean(ratios):.1f}x"
                     for group, ratios in groups.items())


def chart(results: list[Result]) -> str:
    """An SVG bar for each workload's speed-up over its fastest peer."""
    left, step, height = 130, 22, 22 * len(results) + 44
    unit = 440 / max(4, *(result.ratio() for result in results))
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="620" height="{height}" font-family="sans-serif" '
             'font-size="13"><rect width="100%" height="100%" fill="white"/>',
             f'<text x="{left}" y="18">Times as fast as the fastest peer, which is the line</text>']
    for number, result in enumerate(results):
        top, width = 30 + number * step, round(result.ratio() * unit)
        parts.append(f'<text x="{left - 8}" y="{top + 13}" text-anchor="end">{result.workload}</text>'
                     f'<rect x="{left}" y="{top}" width="{width}" height="17" fill="#3b6ea5"/>'
                     f'<text x="{left + width + 6}" y="{top + 13}">{result.ratio():.1f}x</text>')
    parts.append(f'<path d="M{left + unit:.0f} 26V{height - 10}" stroke="#e08a1e" stroke-width="2"/></svg>')
    return "\n".join(parts) + "\n"
