"""The command that runs the engine suite."""

from pathlib import Path
from typing import Annotated

import typer

from datanexus.cli.session import Json, print_json, printable, progress, tell

app = typer.Typer()
SHOWN_ROWS = 5


@app.command("test-engine")
def test_engine(
    url: Annotated[str, typer.Argument(metavar="URL", help="A database in which this account may create tables.")],
    sample: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A workspace on SQLite to copy, in place of the demo.")
    ] = None,
    questions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A test set to ask, in place of the sample's own questions.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Copy sample data into new tables on an engine, compare its answers with SQLite's, and drop the tables."""
    from datanexus.conformance import check_engine

    report = check_engine(url, sample, questions, progress)
    if as_json:
        print_json(report)
    else:
        for each in report.differences:
            expected, found = (
                printable(repr(side.rows and side.rows[:SHOWN_ROWS])) for side in (each.expected, each.found)
            )
            detail = printable(each.found.detail)
            tell("conformance.difference", case=printable(each.case), expected=expected, found=found, detail=detail)
        tell("conformance.summary", **vars(report) | {"differences": len(report.differences)})
    raise typer.Exit(1 if report.differences else 0)
