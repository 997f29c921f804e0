"""`glossary …` and `save`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from datanexus.cli.session import As, Json, Limit, opened, print_json, print_table, printable, tell

if TYPE_CHECKING:
    from datanexus.catalog.impact import Impact
    from datanexus.catalog.numbers import Rows

SHOWN = 20
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")]

app = typer.Typer()
glossary = typer.Typer(
    help="Import, export and sync the glossary, and see what a change touches.", no_args_is_help=True
)
app.add_typer(glossary, name="glossary")


@app.command()
def save(context: typer.Context, as_json: Json = False) -> None:
    """Write the edits made while running into the workspace's files, for a pull request."""
    with opened(context) as nexus:
        written = nexus.glossary.save()
    if as_json:
        return print_json({"written": written})
    return tell("glossary.saved" if written else "glossary.nothing_unsaved", files=written)


@glossary.command("import")
def import_file(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="Its suffix names its format.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Where the two disagree, take the file's side.")
    ] = False,
    dry_run: DryRun = False,
    as_json: Json = False,
    user: As = None,
) -> None:
    """Import SKOS or OWL (Turtle, RDF/XML, N-Triples, JSON-LD), or a glossary kept in CSV or xlsx."""
    with opened(context, user) as nexus:
        found = nexus.glossary.import_file(file, overwrite=overwrite, dry_run=dry_run)
    warnings = [each.text() for each in found.warnings]
    if as_json:
        return print_json(vars(found) | {"warnings": warnings})
    _print_some(warnings)
    _print_some([each.text for each in found.conflicts])
    key = "glossary.would_import" if dry_run else "glossary.imported"
    return tell(key, terms=found.terms, edits=found.edits, conflicts=len(found.conflicts), source=found.source)


@glossary.command()
def export(
    context: typer.Context,
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")],
    user: As = None,
) -> None:
    """Write the glossary in the format of the file's suffix: .ttl, .rdf, .nt, .jsonld, .csv or .xlsx."""
    from datanexus.workspace.replacing import write_file

    with opened(context, user) as nexus:
        write_file(output, nexus.glossary.export(output.suffix))
        tell("glossary.exported", terms=len(nexus.ontology.glossary), file=output)


@glossary.command()
def sync(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(help="A business-glossary YAML, or MCP or MCE JSON.")] = None,
    node: Annotated[str | None, typer.Option(help="Only this glossary node, by name or URN.")] = None,
    auto_id: Annotated[bool, typer.Option("--auto-id", help="The YAML is ingested with enable_auto_id.")] = False,
    as_json: Json = False,
    user: As = None,
) -> None:
    """Pull the glossary from DataHub's server, or from one of its files."""
    with opened(context, user) as nexus:
        job = nexus.glossary.sync(file, node, auto_id=auto_id)
    if as_json:
        return print_json(job)
    tell("datahub.synced", **vars(job))
    if job.held or job.proposed:
        tell("datahub.waiting", held=job.held, proposed=job.proposed)
    return None


@glossary.command()
def jobs(context: typer.Context, limit: Limit = SHOWN, as_json: Json = False, user: As = None) -> None:
    """List the latest syncs."""
    with opened(context, user) as nexus:
        found = nexus.glossary.jobs(limit)
    if as_json:
        return print_json(found)
    rows = (
        (
            x.id,
            f"{x.started_at:%F %T}",
            x.trigger,
            x.source,
            x.status,
            x.error or f"+{x.added} ~{x.changed} -{x.removed}",
        )
        for x in found
    )
    return print_table(("id", "started (UTC)", "trigger", "source", "status", "outcome"), rows)


@glossary.command()
def push(
    context: typer.Context,
    terms: Annotated[list[str] | None, typer.Argument(help="Only these terms.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Write without asking.")] = False,
    dry_run: DryRun = False,
    user: As = None,
) -> None:
    """Write the glossary to DataHub, after showing what would change there."""
    from datanexus.messages import say

    with opened(context, user) as nexus:
        changes = nexus.glossary.plan_push(terms or ())
        for each in changes:
            _print_change(f"{each.label} ({each.urn}){' *' * each.is_new}", each.added, each.removed)
        tell("datahub.push_plan", count=len(changes), new=sum(each.is_new for each in changes))
        if changes and not dry_run and (yes or typer.confirm(say("datahub.push_question", "en"), abort=True)):
            nexus.glossary.push(changes)
            tell("datahub.pushed", count=len(changes))


@glossary.command()
def impact(
    context: typer.Context,
    against: Annotated[str, typer.Option(metavar="REVISION", help="Compare the working files with this.")] = "HEAD",
    event: Annotated[Path | None, typer.Option(help="Judge the DataHub events in this file instead.")] = None,
    as_json: Json = False,
    user: As = None,
) -> None:
    """Show what a change touches and which numbers it changes. Exits 1 if it breaks something."""
    from datanexus.workspace.json_lines import json_values

    with opened(context, user) as nexus:
        found = nexus.glossary.impact_of_events(json_values(event)) if event else nexus.glossary.impact(against)
    (print_json if as_json else _print_impact)(found)
    raise typer.Exit(1 if found.breaks else 0)


@glossary.command()
def search(context: typer.Context, text: str, limit: Limit = SHOWN, as_json: Json = False, user: As = None) -> None:
    """Find terms by any part of a label."""
    with opened(context, user) as nexus:
        found = nexus.glossary.search(text, limit=limit)
    if as_json:
        return print_json(found)
    return print_table(
        ("id", "label", "bound as", "definition"), ((x.id, x.label, x.kind, x.definition) for x in found)
    )


@glossary.command()
def unsaved(context: typer.Context, as_json: Json = False, user: As = None) -> None:
    """List the edits that are not in the files yet."""
    with opened(context, user) as nexus:
        found = nexus.glossary.unsaved()
    if as_json:
        return print_json(found)
    rows = [
        (x.origin, x.actor, f"{x.made_at:%F %T}", x.count, ", ".join(e.subject for e in x.edits[:5])) for x in found
    ]
    return print_table(("origin", "by", "at (UTC)", "edits", "of"), rows) if rows else tell("glossary.nothing_unsaved")


@glossary.command()
def discard(context: typer.Context, origin: str, user: As = None) -> None:
    """Take back the unsaved edits of one origin, as `glossary unsaved` lists it."""
    with opened(context, user) as nexus:
        tell("glossary.discarded", count=nexus.glossary.discard(origin))


def _print_impact(found: "Impact") -> None:
    tell("glossary.impact", score=found.score, strategy=found.strategy, terms=len(found.terms), facts=len(found.facts))
    for each in found.changes[:SHOWN]:
        _print_change(f"{each.label}: {each.kind}", each.added, each.removed)
    if len(found.changes) > SHOWN:
        tell("glossary.and_more", count=len(found.changes) - SHOWN)
    for part in ("metrics", "verified_questions", "competency_questions"):
        if names := getattr(found, part):
            tell(f"glossary.affected_{part}", names=[printable(name) for name in names])
    if found.numbers:
        print_table(("", "before", "after"), ((x.question, _cells(x.before), _cells(x.after)) for x in found.numbers))
    for text in found.breaks:
        tell("glossary.breaks", cause=printable(text))


def _cells(rows: "Rows | None") -> str:
    def cell(value: object) -> str:
        if value is None:
            return "—"
        return f"{value:,.12g}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else str(value)

    return "—" if rows is None else "\n".join(" | ".join(map(cell, row)) for row in rows)


def _print_change(heading: str, added: Sequence[str], removed: Sequence[str]) -> None:
    print(printable("\n".join([heading, *(f"  - {x}" for x in removed), *(f"  + {x}" for x in added)])))


def _print_some(lines: Sequence[str]) -> None:
    for line in lines[:SHOWN]:
        print(printable(line))
    if len(lines) > SHOWN:
        tell("glossary.and_more", count=len(lines) - SHOWN)
