"""How every benchmark times and reports."""

import resource
import statistics
from collections.abc import Callable, Iterable, Sequence
from time import perf_counter, process_time
from typing import NamedTuple

from datanexus.cli.session import print_table


def milliseconds(work: Callable[[], object], repeats: int = 1) -> list[float]:
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append((perf_counter() - start) * 1000)
    return times


class Timed(NamedTuple):
    work: str
    ms: float
    """The median."""
    cpu_ms: float
    """The mean, over all threads of this process."""


def timed(name: str, work: Callable[[], object], repeats: int = 1) -> Timed:
    started = process_time()
    wall = statistics.median(milliseconds(work, repeats))
    return Timed(name, wall, (process_time() - started) * 1000 / repeats)


def percentile(times: Sequence[float], rank: int) -> float:
    return statistics.quantiles(times, n=100, method="inclusive")[rank - 1] if len(times) > 1 else times[0]


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def report(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print_table(header, ([f"{cell:,.2f}" if isinstance(cell, float) else cell for cell in row] for row in rows))
