"""`python -m datanexus.skos validate`: the gate on the glossary's shapes and on how much of it maps to SKOS."""

from pathlib import Path
from typing import Annotated

import typer

from datanexus.cli.gates import gate_app
from datanexus.cli.session import SHOWN_OF_A_KIND, Json, print_json, print_problems, printable, run, tell, workspace
from datanexus.nexus import Nexus

app = gate_app("Checks on the glossary.")


@app.command()
def validate(
    context: typer.Context,
    coverage_threshold: Annotated[
        float, typer.Option(min=0, max=1, help="The least share that must map to SKOS.")
    ] = 0.95,
    folder: Annotated[Path | None, typer.Option("--workspace", "-w", help="The workspace's folder.")] = None,
    as_json: Json = False,
) -> None:
    """Check the SHACL shapes, and the share of the glossary's statements that map to SKOS."""
    with Nexus.open(folder or workspace(context)) as nexus:
        problems, coverage = nexus.glossary.problems(), nexus.glossary.coverage()
    errors = [each for each in problems if each.severity == "error"]
    passed = not errors and coverage.share >= coverage_threshold
    if as_json:
        found = [
            {"severity": x.severity, "file": x.file, "line": x.line, "message": x.message.text()} for x in problems
        ]
        print_json({"passed": passed, "coverage": coverage.share, "unmapped": coverage.unmapped, "problems": found})
        raise typer.Exit(0 if passed else 1)
    print_problems(problems)
    for predicate, count in list(coverage.unmapped.items())[:SHOWN_OF_A_KIND]:
        tell("glossary.unmapped", predicate=printable(predicate), count=count)
    warnings = len(problems) - len(errors)
    tell("glossary.validated", errors=len(errors), warnings=warnings, share=coverage.share, needed=coverage_threshold)
    raise typer.Exit(0 if passed else 1)


if __name__ == "__main__":
    run(app)
