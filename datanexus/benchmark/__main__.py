"""`python -m datanexus.benchmark`."""

from pathlib import Path
from typing import Annotated

import typer

from datanexus.benchmark import ablation, comparing
from datanexus.benchmark import run as running
from datanexus.benchmark.cases import read_cases
from datanexus.cli import session
from datanexus.cli.gates import Outputs, conclude, gate_app, located
from datanexus.cli.session import Json, opened, progress

USUAL = "production_queries.json"
TestSet = Annotated[Path | None, typer.Option(help=f"JSON or JSON Lines. The workspace's {USUAL} if left out.")]

app = gate_app("Measure a workspace on a test set.")


@app.command()
def run(
    context: typer.Context,
    test_set: TestSet = None,
    ex_threshold: Annotated[float, typer.Option(min=0, max=1, help="The least execution accuracy.")] = 0.80,
    p95_threshold: Annotated[float, typer.Option(min=0, help="Seconds that 95% of answers must stay under.")] = 3.0,
    gate: Annotated[
        list[str] | None, typer.Option(metavar="FIGURE=LIMIT", help="Gate any figure, or with `off` none. Repeatable.")
    ] = None,
    opik: Annotated[bool, typer.Option("--opik", help="Log the test set and the run to `tracing.opik`.")] = False,
    output: Outputs = None,
    as_json: Json = False,
) -> None:
    """Ask every question, report each figure, and fail if a gate is missed."""
    path = located(context, test_set, USUAL)
    cases = read_cases(path)
    with opened(context) as nexus:
        settings = nexus.stores.settings
        gates = running.gates_for(ex_threshold, p95_threshold, gate or (), model=settings.model is not None)
        if opik:
            from datanexus.benchmark.experiments import Experiments

            experiments = Experiments(settings)
        report = running.run(cases, nexus, gates, progress)
    try:
        conclude(report, output, as_json)
    finally:
        if opik:
            experiments.log(path.stem, cases, report)


@app.command()
def compare(before: Path, after: Path, output: Outputs = None, as_json: Json = False) -> None:
    """Compare the .json reports of two runs, and fail if a question got worse."""
    conclude(comparing.compare(comparing.read_report(before), comparing.read_report(after)), output, as_json)


@app.command()
def ablate(context: typer.Context, test_set: TestSet = None, output: Outputs = None, as_json: Json = False) -> None:
    """Run the test set with knowledge sources switched off, and report what each adds."""
    cases = read_cases(located(context, test_set, USUAL))
    conclude(ablation.ablate(cases, session.workspace(context), progress), output, as_json)


if __name__ == "__main__":
    session.run(app)
