"""`python -m datanexus.router`."""

from pathlib import Path
from typing import Annotated

import typer

from datanexus.benchmark.cases import read_cases
from datanexus.benchmark.routing import routing
from datanexus.cli.gates import Outputs, conclude, gate_app, located
from datanexus.cli.session import Json, opened, progress, run

USUAL = "router_queries.json"

app = gate_app("Measure the router.")


@app.command()
def benchmark(
    context: typer.Context,
    threshold: Annotated[float, typer.Option(min=0, max=1, help="The least share routed as expected.")] = 0.95,
    test_set: Annotated[Path | None, typer.Option(help=f"The workspace's {USUAL} if left out.")] = None,
    output: Outputs = None,
    as_json: Json = False,
) -> None:
    """Classify each question that names a route, and fail if too many go elsewhere."""
    cases = read_cases(located(context, test_set, USUAL))
    with opened(context) as nexus:
        report = routing(progress(cases), nexus, threshold)
    conclude(report, output, as_json)


if __name__ == "__main__":
    run(app)
