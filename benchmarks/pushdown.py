"""The memory of one question over 50 order lines and over 50 million, in DuckDB: python -m benchmarks.pushdown [LINES]

DuckDB runs inside the process, so the process's peak holds its buffers too. Python's own heap is DataNexus's share.
"""

import sys
import tracemalloc
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.large_shop import TODAY, build
from benchmarks.timing import peak_megabytes, report
from datanexus import Nexus

QUESTION = "매장별 순매출"


def ask(root: Path, url: str) -> tuple[int, float, float]:
    with Nexus.open(root, database=url) as nexus:
        tracemalloc.start()
        answer = nexus.ask(QUESTION, TODAY)
    if answer.status != "answered":
        sys.exit(answer.text)
    return len(answer.rows), tracemalloc.get_traced_memory()[1] / 2**20, peak_megabytes()


def apart(work: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def main(lines: str = "50_000_000") -> None:
    rows = []
    for count in (50, int(lines)):
        with TemporaryDirectory() as folder:
            root, url = Path(folder, "shop"), f"duckdb:///{folder}/large.duckdb"
            apart(build, root, url, count)
            for limit in ("", "256MB"):
                rows.append((f"{count:,}", limit, *apart(ask, root, url + f"?memory_limit={limit}" * bool(limit))))
    report(["order lines", "DuckDB's limit", "rows answered", "Python heap, MB", "process with DuckDB, MB"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
