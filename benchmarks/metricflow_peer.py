"""MetricFlow's side of `benchmarks.metricflow`. dbt's own Python runs it, so it imports nothing of DataNexus."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from time import perf_counter


def build() -> None:
    from dbt.cli.main import dbtRunner
    from dbt_metricflow.cli.tutorial import dbtMetricFlowTutorialHelper

    project = Path("mf_tutorial_project").resolve()
    with suppress(SystemExit):
        dbtMetricFlowTutorialHelper.run_tutorial(message=False, clean=False, yes=True)
    os.chdir(project)
    sys.exit(not dbtRunner().invoke(["build", "--quiet"]).success)


def explain(requests: str, repeats: str) -> None:
    """Prints the milliseconds that each structured request takes to become SQL."""
    from dbt_metricflow.cli.cli_configuration import CLIConfiguration
    from metricflow.engine.metricflow_engine import MetricFlowQueryRequest

    configuration = CLIConfiguration()
    configuration.setup()

    def timed(request: dict[str, object]) -> float:
        start = perf_counter()
        configuration.mf.explain(MetricFlowQueryRequest.create_with_random_request_id(**request))
        return (perf_counter() - start) * 1000

    print(json.dumps([[timed(request) for _ in range(int(repeats))] for request in json.loads(requests)]))


def mf(*arguments: str) -> None:
    """The `mf` command, less its look on the network for a newer version."""
    from update_checker import UpdateChecker

    UpdateChecker.check = lambda *_: None
    from dbt_metricflow.cli.main import cli

    cli(arguments)


if __name__ == "__main__":
    {"build": build, "explain": explain, "mf": mf}[sys.argv[1]](*sys.argv[2:])
