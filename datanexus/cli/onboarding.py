"""Commands that set a workspace up, and check it."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from datanexus.cli.session import As, Json, opened, print_json, print_problems, print_table, printable, progress, tell
from datanexus.errors import Problem
from datanexus.messages import Message, say

if TYPE_CHECKING:
    from datanexus.catalog.drafting.survey import Scope
    from datanexus.nexus.imports import ImportDesk, Imported

MAX_SHOWN = 20
Accept = Annotated[bool, typer.Option("--accept", help="Accept every proposal.")]
File = Annotated[Path, typer.Argument(metavar="FILE", help="The file to read.")]
Origin = Literal["database", "dictionary", "queries", "dbt", "osi", "catalog"]

app = typer.Typer()
imports = typer.Typer(help="Propose terms and bindings from what a team already has.", no_args_is_help=True)
exports = typer.Typer(help="Write the terms and bindings for another tool.", no_args_is_help=True)
app.add_typer(imports, name="import")
app.add_typer(exports, name="export")


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The workspace's folder.")],
    *,
    database: Annotated[str | None, typer.Option(metavar="URL", help="A SQLAlchemy URL.")] = None,
    schema: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Draft this schema. Repeatable.")] = None,
    tables: Annotated[list[str] | None, typer.Option(metavar="PATTERN", help="Such as 'TB_*'. Repeatable.")] = None,
    sample_rows: Annotated[int | None, typer.Option(min=10, metavar="N", help="Rows to sample of each table.")] = None,
    language: Annotated[Literal["ko", "en"], typer.Option(help="Of the preferred labels.")] = "ko",
    workflow: Annotated[bool | None, typer.Option(help="Add a GitHub workflow that checks pull requests.")] = None,
    accept: Accept = False,
) -> None:
    """Create a workspace, drafted from the database. Run on a workspace, it reports how the database has changed."""
    from datanexus.catalog.drafting.survey import SAMPLE_ROWS, Scope
    from datanexus.catalog.founding import found, is_founded
    from datanexus.catalog.workflow import add_workflow

    patterns = tuple(each.strip() for given in tables or () for each in given.split(","))
    scope, drifted = Scope(tuple(schema or ()), patterns, sample_rows or SAMPLE_ROWS), False
    if is_founded(folder):
        drifted = _drift(folder, database, scope, accept)
    else:
        made = found(folder, database, language, scope, progress)
        _notes(made.notes)
        tell("onboarding.founded", folder=folder, **vars(made))
        tell("onboarding.next" if made.entities else "onboarding.next_without_tables", folder=folder)
        if workflow is None and sys.stdin.isatty() and sys.stdout.isatty():
            workflow = typer.confirm(say("onboarding.offer_workflow", "en"))
    if workflow:
        tell("onboarding.written", file=add_workflow(folder))
    raise typer.Exit(drifted)


def _drift(folder: Path, database: str | None, scope: "Scope", accept: bool) -> bool:
    from datanexus.catalog.founding import require_same_database
    from datanexus.nexus import Nexus

    with Nexus.open(folder) as nexus:
        require_same_database(database, nexus.stores)
        drift = nexus.imports.drift(scope, progress)
        print_problems(drift.problems)
        if drift.items or drift.notes:
            _report(nexus.imports, drift, accept)
        elif not drift.problems:
            tell("onboarding.no_drift")
    return any(each.severity == "error" for each in drift.problems)


@app.command()
def validate(
    context: typer.Context,
    database: Annotated[bool, typer.Option(help="Also check the bindings against the database.")] = True,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    as_json: Json = False,
) -> None:
    """Report every problem in the files, the glossary's shapes, the templates and the bindings."""
    with opened(context) as nexus:
        problems = nexus.imports.validate(database=database, progress=progress)
    counts = Counter(each.severity for each in problems)
    if as_json:
        print_json({"problems": [_flat(each) for each in problems]})
    else:
        print_problems(problems)
        tell(
            "validation.summary" if problems else "validation.valid", errors=counts["error"], warnings=counts["warning"]
        )
    raise typer.Exit(bool(problems if strict else counts["error"]))


@app.command()
def coverage(context: typer.Context, as_json: Json = False) -> None:
    """Show the unbound terms, unnamed columns and colliding labels, and what to fix first."""
    with opened(context) as nexus:
        report = nexus.imports.coverage()
    if as_json:
        print_json(vars(report) | {"advice": [each.text() for each in report.advice]})
        return
    lists = {
        "unbound_terms": (report.unbound_terms, report.terms),
        "unnamed_columns": (report.unnamed_columns, report.columns),
        "unbound_tables": (report.unbound_tables, None),
        "collisions": ([f"{each.label} ({' / '.join(each.terms)})" for each in report.collisions], None),
    }
    for key, (names, total) in lists.items():
        tell(f"coverage.{key}", count=len(names), total=total)
        if names:
            print("  " + printable(", ".join([*names[:MAX_SHOWN], *["…"] * (len(names) > MAX_SHOWN)])))
    tell("coverage.first" if report.advice else "coverage.nothing_first")
    for number, each in enumerate(report.advice, 1):
        print(f"{number:3}. {printable(each.text())}")


@imports.command()
def dictionary(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE…", help="Read together, as one dictionary.")],
    accept: Accept = False,
    as_json: Json = False,
) -> None:
    """Read table definitions, standard words and common codes from workbooks or CSV files."""
    _import(context, lambda desk: desk.dictionary(files, progress), accept, as_json)


@imports.command()
def queries(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(help="A folder, or one file.")],
    accept: Accept = False,
    as_json: Json = False,
) -> None:
    """Find the recurring joins, filters and figures in a folder of SQL or a query log. No query is run."""
    _import(context, lambda desk: desk.queries(path, progress), accept, as_json)


@imports.command()
def dbt(context: typer.Context, file: File, accept: Accept = False, as_json: Json = False) -> None:
    """Read dbt's semantic_manifest.json."""
    _import(context, lambda desk: desk.dbt(file), accept, as_json)


@imports.command()
def osi(context: typer.Context, file: File, accept: Accept = False, as_json: Json = False) -> None:
    """Read an Apache Ossie semantic model."""
    _import(context, lambda desk: desk.osi(file), accept, as_json)


@imports.command()
def match(context: typer.Context, accept: Accept = False, as_json: Json = False) -> None:
    """Match the glossary's unbound terms to columns, by name."""
    _import(context, lambda desk: desk.match(), accept, as_json)


@imports.command("accept")
def accept_waiting(
    context: typer.Context,
    source: Annotated[Origin | None, typer.Option(help="Only this source's.")] = None,
    user: As = None,
) -> None:
    """Accept every proposal that still waits, or those of one source."""
    with opened(context, user) as nexus:
        tell("imports.accepted", count=nexus.imports.accept(nexus.imports.waiting(source)))


@exports.command("osi")
def export_osi(
    context: typer.Context,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")],
) -> None:
    """Write an Apache Ossie semantic model, and list what it cannot hold."""
    from datanexus.workspace.replacing import write_file

    with opened(context) as nexus:
        exported = nexus.imports.export_osi()
    write_file(output, exported.text.encode())
    _notes(exported.notes)
    tell("onboarding.written", file=output)


def _import(context: typer.Context, run: Callable[["ImportDesk"], "Imported"], accept: bool, as_json: bool) -> None:
    with opened(context) as nexus:
        imported = run(nexus.imports)
        if not as_json:
            _report(nexus.imports, imported, accept)
            return
        proposals = [{"id": i.id, "title": i.proposal.title, "evidence": i.proposal.evidence} for i in imported.items]
        accepted = nexus.imports.accept(imported.items) if accept else 0
        print_json({"proposals": proposals, "notes": [each.text() for each in imported.notes], "accepted": accepted})


def _report(desk: "ImportDesk", imported: "Imported", accept: bool) -> None:
    items = imported.items
    if items:
        shown = items[: 5 * MAX_SHOWN]
        print_table(
            ("id", "proposal", "evidence"), ((i.id, i.proposal.title, _brief(i.proposal.evidence)) for i in shown)
        )
    _notes(imported.notes)
    if accept and items:
        tell("imports.accepted", count=desk.accept(items))
    else:
        tell("imports.waiting" if items else "imports.nothing_new", count=len(items))


def _brief(evidence: Sequence[str]) -> str:
    more = [say("imports.more", "en", count=len(evidence) - 3)] if len(evidence) > 3 else []
    return "\n".join([*(line[:200] for line in evidence[:3]), *more])


def _notes(notes: Sequence[Message]) -> None:
    for note in notes:
        print(printable(note.text()))


def _flat(problem: Problem) -> dict[str, Any]:
    said = {"message": problem.message.text(), "suggestion": problem.suggestion and problem.suggestion.text()}
    return vars(problem) | said | {"code": problem.message.key.partition(".")[2]}
