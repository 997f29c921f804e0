"""What the gates that run as modules share: the workspace, and the ways to report."""

from pathlib import Path
from typing import Annotated

import typer

from datanexus.benchmark import outputs
from datanexus.benchmark.report import Report
from datanexus.cli.session import Workspace, print_table, printable, program, workspace
from datanexus.errors import InputError
from datanexus.workspace.replacing import write_file
from datanexus.workspace.settings_file import read_settings


def _writable(paths: list[Path] | None) -> list[Path] | None:
    for path in paths or ():
        if path.suffix.lower() not in outputs.WRITERS:
            raise InputError("gates.unknown_output", file=path, endings=list(outputs.WRITERS))
    return paths


Outputs = Annotated[
    list[Path] | None,
    typer.Option(
        "--output", "-o", callback=_writable, help="Also write a .json, .xml (JUnit), .md or .html file. Repeatable."
    ),
]


def gate_app(about: str) -> typer.Typer:
    app = program()

    @app.callback(help=about)
    def gate(workspace: Workspace = Path()) -> None:
        pass

    return app


def located(context: typer.Context, given: Path | None, usual: str) -> Path:
    """A file that was named, from here or else from the workspace; or the workspace's usual one."""
    read_settings(workspace(context).resolve())  # With no workspace, that is the fault to name.
    return given if given and given.exists() else workspace(context) / (given or usual)


def conclude(report: Report, files: list[Path] | None, as_json: bool) -> None:
    """Prints and writes the report, and exits with 1 if a gate failed."""
    if as_json:
        print(outputs.as_json(report))
    else:
        for table in outputs.tables(report):
            print(f"\n{table.title}")
            print_table(table.header, ([outputs.shown(cell) for cell in row] for row in table.rows))
        print(printable("\n".join(outputs.verdict(report))))
    for path in files or ():
        write_file(path, outputs.WRITERS[path.suffix.lower()](report).encode())
    if not report.passed:
        raise typer.Exit(1)
