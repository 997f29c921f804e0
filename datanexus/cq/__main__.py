"""`python -m datanexus.cq`."""

from pathlib import Path
from typing import Annotated

import typer

from datanexus import cq
from datanexus.catalog.competency.questions import FILE, read_suite
from datanexus.cli.gates import Outputs, conclude, gate_app, located
from datanexus.cli.session import Json, opened, run, tell
from datanexus.cq import drafting

Config = Annotated[Path | None, typer.Option(help=f"The questions. The workspace's {FILE} if left out.")]

app = gate_app("Competency questions: those that must stay answerable.")


@app.command()
def validate(
    context: typer.Context,
    config: Config = None,
    critical_threshold: Annotated[float, typer.Option(min=0, max=1, help="The least share of Critical ones.")] = 1.0,
    overall_threshold: Annotated[float, typer.Option(min=0, max=1, help="The least share of all.")] = 0.80,
    output: Outputs = None,
    as_json: Json = False,
) -> None:
    """Ask each question, and fail if too few pass."""
    suite = read_suite(located(context, config, FILE))
    with opened(context) as nexus:
        report = cq.validate(suite, nexus, critical_threshold, overall_threshold)
    conclude(report, output, as_json)


@app.command()
def draft(
    context: typer.Context,
    config: Config = None,
    per_type: Annotated[int, typer.Option(min=0, help="The most of each type, besides the verified questions.")] = 10,
) -> None:
    """Add questions drawn from the bindings and the verified questions. Those in the file stay."""
    path = located(context, config, FILE)
    with opened(context) as nexus:
        tell("gates.drafted", count=drafting.draft(path, nexus, per_type), file=path)


if __name__ == "__main__":
    run(app)
