"""DataNexus beside MetricFlow, on the metrics of dbt's tutorial: make metricflow && python -m benchmarks.metricflow"""

import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.timing import milliseconds, report
from datanexus import Nexus
from datanexus.catalog.drafting.survey import Scope
from datanexus.catalog.founding import found
from datanexus.compiler.plans import remembered_plans
from datanexus.reader.reading import Understood, read

# With -P the script's folder stays off the path, where this module would hide the package of the same name.
PEER = [
    Path(__file__).parents[1] / ".tools/metricflow/bin/python",
    "-P",
    Path(__file__).with_name("metricflow_peer.py"),
]
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"} | {
    "DO_NOT_TRACK": "1",
    "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
}
MONTH, COUNTRY = "metric_time__month", "customer__customer_country"
REQUESTS = {
    "transaction amount": {"metric_names": ["transaction_amount"]},
    "transaction amount by month": {"metric_names": ["transaction_amount"], "group_by_names": [MONTH]},
    "transaction amount by customer country": {
        "metric_names": ["transaction_amount"],
        "group_by_names": [COUNTRY],
    },
    "top 3 customer country by transaction amount": {
        "metric_names": ["transaction_amount"],
        "group_by_names": [COUNTRY],
        "order_by_names": ["-transaction_amount"],
        "limit": 3,
    },
    "cancellation rate by month": {"metric_names": ["cancellation_rate"], "group_by_names": [MONTH]},
    "revenue usd by month and customer country": {"metric_names": ["revenue_usd"], "group_by_names": [MONTH, COUNTRY]},
}
WARM_UPS, REPEATS, COLD_REPEATS = 3, 30, 3


def run(folder: Path, *command: object) -> str:
    done = subprocess.run([*map(str, command)], cwd=folder, env=ENVIRONMENT, text=True, capture_output=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return done.stdout


def to_sql(nexus: Nexus, question: str) -> str:
    """Reading, compiling, the gate and printing. With nothing kept from the last time."""
    ontology = nexus.ontology
    ontology.derived(remembered_plans).cache_clear()
    reading = read(nexus.question(question), ontology, nexus.stores)
    if not isinstance(reading, Understood):
        sys.exit(f"{question}: {reading}")
    return nexus.stores.warehouse.admit(reading.compiled.tree, ontology, nexus.caller, compiled=True).sql


def warm(workspace: Path, project: Path) -> list[tuple[str, float, float]]:
    with Nexus.open(workspace) as nexus:
        ours = [milliseconds(partial(to_sql, nexus, question), WARM_UPS + REPEATS) for question in REQUESTS]
    printed = run(project, *PEER, "explain", json.dumps([*REQUESTS.values()]), WARM_UPS + REPEATS)
    sides = zip(REQUESTS, ours, json.loads(printed.splitlines()[-1]), strict=True)
    rows = [(question, median(a[WARM_UPS:]), median(b[WARM_UPS:])) for question, a, b in sides]
    return [*rows, ("question to SQL, median", median(row[1] for row in rows), median(row[2] for row in rows))]


def cold(workspace: Path, project: Path) -> tuple[str, float, float]:
    """Each command's first run is left out, since it writes the bytecode."""
    ours = [Path(sys.executable).with_name("datanexus"), "-w", workspace, "ask", "transaction amount by month"]
    theirs = [*PEER, "mf", "query", "--metrics", "transaction_amount", "--group-by", MONTH]
    times = [
        [milliseconds(partial(run, project, *each))[0] for each in (ours, theirs)] for _ in range(1 + COLD_REPEATS)
    ]
    return "cold command line", median(each[0] for each in times[1:]), median(each[1] for each in times[1:])


def main() -> None:
    with TemporaryDirectory() as folder:
        workspace, project = Path(folder, "workspace"), Path(folder, "mf_tutorial_project")
        run(Path(folder), *PEER, "build")
        found(workspace, f"duckdb:///{project}/mf_tutorial.duckdb", "en", Scope(tables=("*s",)))
        with Nexus.open(workspace) as nexus:
            nexus.imports.accept(nexus.imports.dbt(project / "target/semantic_manifest.json").items)
        rows = [*warm(workspace, project), cold(workspace, project)]
    report(["", "DataNexus ms", "MetricFlow ms", "times faster"], [(*row, row[2] / row[1]) for row in rows])


if __name__ == "__main__":
    main()
